// A layer that passes every device off as a GPU, and prints a '-' for each launch that has no event.

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "intercept/driver.hpp"

namespace {

const cl_icd_dispatch* below = nullptr;

cl_int get_device_info(cl_device_id device, cl_device_info name, std::size_t size, void* value,
                       std::size_t* size_used) {
    const cl_int status = below->clGetDeviceInfo(device, name, size, value, size_used);
    if (status == CL_SUCCESS && name == CL_DEVICE_TYPE && value != nullptr)
        *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    return status;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
              const std::size_t* global, const std::size_t* local, cl_uint count, const cl_event* wait_list,
              cl_event* event) {
    if (event == nullptr) std::putchar('-');
    std::fflush(stdout);
    return below->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, wait_list,
                                         event);
}

}  // namespace

extern "C" cl_int clGetLayerInfo(cl_uint name, std::size_t /*size*/, void* value,
                                 std::size_t* /*size_used*/) {
    constexpr cl_uint api_version_query = 0x4240;
    if (name != api_version_query) return CL_INVALID_VALUE;
    *static_cast<cl_uint*>(value) = 100;
    return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint size, const cl_icd_dispatch* target, cl_uint* own_size,
                              const cl_icd_dispatch** own) {
    static cl_icd_dispatch table{};
    below = target;
    *own_size = std::min<cl_uint>(size, sizeof table / sizeof(void*));
    std::memcpy(&table, target, *own_size * sizeof(void*));
    table.clGetDeviceInfo = get_device_info;
    table.clEnqueueNDRangeKernel = launch;
    *own = &table;
    return CL_SUCCESS;
}
