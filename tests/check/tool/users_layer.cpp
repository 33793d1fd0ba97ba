// A layer that changes nothing, and says that it was loaded.

#include <cstdio>

#include "intercept/driver.hpp"

extern "C" cl_int clGetLayerInfo(cl_uint name, std::size_t /*size*/, void* value,
                                 std::size_t* /*size_used*/) {
    constexpr cl_uint api_version_query = 0x4240;
    if (name != api_version_query) return CL_INVALID_VALUE;
    *static_cast<cl_uint*>(value) = 100;
    return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint size, const cl_icd_dispatch* below, cl_uint* own_size,
                              const cl_icd_dispatch** own) {
    std::puts("user's layer");
    *own_size = size;
    *own = below;
    return CL_SUCCESS;
}
