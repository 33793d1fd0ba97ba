// A loader that ignores OPENCL_LAYERS, as the CUDA toolkit's does, and says that it was used.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#include "intercept/shim/exports.hpp"

namespace clarion::intercept {

const cl_icd_dispatch& dispatch_for(const void* /*caller*/) {
    static const cl_icd_dispatch functions = [] {
        std::puts("stand-in");
        unsetenv("OPENCL_LAYERS");
        return dispatch_of(dlopen(SYSTEM_LOADER, RTLD_NOW));
    }();
    return functions;
}

}  // namespace clarion::intercept
