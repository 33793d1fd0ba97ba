#include "intercept/shim/exports.hpp"

#include <dlfcn.h>

#include <type_traits>

#include "opencl_functions.hpp"

namespace clarion::intercept {

namespace {

template <auto entry>
struct Exported;

template <class Result, class... Arguments, Result (*cl_icd_dispatch::*entry)(Arguments...)>
struct Exported<entry> {
    using Function = Result(Arguments...);

    static Result forward(Arguments... arguments) {
        return (dispatch_for(__builtin_return_address(0)).*entry)(arguments...);
    }

    static Result refuse([[maybe_unused]] Arguments... arguments) {
        if constexpr (std::is_same_v<Result, cl_int>) {
            return CL_INVALID_OPERATION;
        } else {
            (set_status(arguments), ...);
            return Result();
        }
    }

    static void set_status(cl_int* status) {
        if (status != nullptr) *status = CL_INVALID_OPERATION;
    }
    static void set_status(const auto&) {}

    static void look_up(cl_icd_dispatch& table, void* loader, const char* name) {
        void* found = dlsym(loader, name);
        table.*entry = found != nullptr ? reinterpret_cast<Function*>(found) : refuse;
    }
};

}  // namespace

cl_icd_dispatch dispatch_of(void* loader) {
    cl_icd_dispatch table{};
#define CLARION_LOOK_UP(name) Exported<&cl_icd_dispatch::name>::look_up(table, loader, #name);
    CLARION_FOR_EACH_OPENCL_FUNCTION(CLARION_LOOK_UP)
    loaders_suggested_local_size = reinterpret_cast<clGetKernelSuggestedLocalWorkSizeKHR_fn>(
        dlsym(loader, "clGetKernelSuggestedLocalWorkSize"));
    return table;
}

// An indirect function gives a template's instance a C name without spelling out its parameters.
#define CLARION_EXPORT(name)                                                                             \
    Exported<&cl_icd_dispatch::name>::Function* resolve_##name() {                                       \
        return Exported<&cl_icd_dispatch::name>::forward;                                                \
    }                                                                                                    \
    [[gnu::ifunc("resolve_" #name)]] Exported<&cl_icd_dispatch::name>::Function exported_##name __asm__( \
        #name);

extern "C" {
CLARION_FOR_EACH_OPENCL_FUNCTION(CLARION_EXPORT)

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, size_t* local) {
    dispatch_for(__builtin_return_address(0));
    if (loaders_suggested_local_size == nullptr) return CL_INVALID_OPERATION;
    return loaders_suggested_local_size(queue, kernel, dimensions, offset, global, local);
}
}

}  // namespace clarion::intercept
