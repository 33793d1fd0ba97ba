// Reports every failed call that no other check has explained.

#include <fmt/core.h>

#include "checks/api_errors/explain.hpp"
#include "intercept/tool.hpp"

namespace clarion::checks::api_errors {

namespace {

/// These two functions fail by returning null.
CallFault null_result_fault(const Call& call) {
    if (call.function.api == Api::clSVMAlloc) return explain_svm_allocation(call);
    const char* name = call.has(Param::func_name) ? call.get<const char*>(Param::func_name) : nullptr;
    if (name == nullptr) return {};
    return {.title = "missing extension function",
            .cause = fmt::format("the driver has no '{}'", name),
            .is_note = true};
}

/// PyOpenCL asks every device for CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, to learn whether it is NVIDIA's.
bool asks_if_device_is_nvidias(const Call& call) {
    return call.function.api == Api::clGetDeviceInfo && call.status == CL_INVALID_VALUE &&
           call.get(Param::param_name) == 0x4000 && call.get(Param::param_value_size) >= sizeof(cl_uint);
}

class ErrorCheck final : public Tool {
    void after_call(Call& call) override {
        if (call.is_explained || (call.has_status() ? call.status == CL_SUCCESS : call.result != 0)) return;
        if (!call.has_status()) {
            if (const CallFault fault = null_result_fault(call)) report(call, fault);
        } else if (call.function.name.starts_with("clRelease") && call.arguments[0] == 0) {
            // Clean-up code does this on purpose, as it would free(NULL).
            report_failure(
                call, {.title = "release of a null handle", .cause = "it does nothing", .is_note = true});
        } else if (!asks_if_device_is_nvidias(call)) {
            report_failure(call, explain_failure(call));
        }
    }

    void call_missed(Call& call, const char* reason) override {
        report_aside(call, {.title = "call not checked",
                            .cause = fmt::format("the checker itself failed ({})", reason),
                            .is_note = true});
    }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<ErrorCheck>();
}

}  // namespace clarion::checks::api_errors
