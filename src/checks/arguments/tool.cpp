// A kernel's arguments, when they are set and when it is launched.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "checks/arguments/setting.hpp"
#include "checks/common/fault.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/parameters.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"
#include "intercept/tool.hpp"

namespace clarion::checks::arguments {

using namespace intercept;
using namespace common;

namespace {

/// The positions for which a call to set the argument failed. Guarded by lock_objects().
struct FailedSettings {
    std::set<std::size_t> positions;
};

std::optional<CallFault> unset_fault(const Launch& launch) {
    std::vector<std::string> unset;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        if (launch.arguments[index].form != KernelArgument::Form::unset) continue;
        const auto lock = lock_objects();
        const bool has_failed = launch.kernel->state<FailedSettings>().positions.contains(index);
        unset.push_back(describe_parameter(*launch.kernel, index) +
                        (has_failed ? ", whose clSetKernelArg failed" : ""));
    }
    if (unset.empty()) return std::nullopt;
    return CallFault{.kind = "arg-unset",
                     .title = "unset argument",
                     .cause = "no value was set for " + join(unset),
                     .variant = join(unset)};
}

std::optional<CallFault> released_fault(const Launch& launch) {
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const auto& object = launch.arguments[index].object;
        if (!object || object->alive) continue;
        CallFault fault = handle_fault({object->handle, object->type, Verdict::released, object},
                                       describe_parameter(*launch.kernel, index));
        fault.cause += "; setting an argument does not keep it alive";
        return fault;
    }
    return std::nullopt;
}

/// Checked beforehand, since PoCL aborts where it should fail the launch.
std::optional<CallFault> local_memory_fault(const Launch& launch, cl_device_id device) {
    cl_ulong total = 0;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        if (launch.kernel->parameters[index].role == channel::Parameter::Role::local_pointer)
            total += launch.arguments[index].local_size;
    }
    // A CPU's driver counts the kernel's own arrays exactly; others add a reserve, and fail the launch
    // themselves.
    if (is_cpu(device)) {
        const auto with_arrays =
            ask<cl_ulong>(driver.clGetKernelWorkGroupInfo, static_cast<cl_kernel>(launch.kernel->handle),
                          device, CL_KERNEL_LOCAL_MEM_SIZE);
        total = std::max(total, with_arrays);
    }
    if (total == 0) return std::nullopt;
    const auto limit = ask_device<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
    if (total <= limit) return std::nullopt;
    return CallFault{.kind = "launch-size",
                     .title = "too much local memory",
                     .cause = fmt::format("the launch asks for {} bytes of local memory, but {} has {}",
                                          total, describe_device(device), limit)};
}

class ArgumentCheck final : public Tool {
    [[nodiscard]] bool follows_arguments() const override { return true; }

    void before_call(Call& call) override {
        if (call.function.api == Api::clSetKernelArg && parameter_set_by(call) != nullptr)
            check_setting(call);
    }

    void after_call(Call& call) override {
        if (!call.has(Param::arg_value) || parameter_set_by(call) == nullptr) return;
        if (call.status != CL_SUCCESS) {
            const auto lock = lock_objects();
            call.object<Kernel>(Param::kernel)
                ->state<FailedSettings>()
                .positions.insert(call.get(Param::arg_index));
        } else if (call.function.api == Api::clSetKernelArg && !call.is_explained) {
            check_value(call);
        }
    }

    void before_command(Call& call, const Command& command) override {
        if (!command.launch || command.launch->kernel->tracking != Tracking::counted) return;
        if (const auto fault = unset_fault(*command.launch))
            return refuse(call, CL_INVALID_KERNEL_ARGS, *fault);
        if (const auto fault = released_fault(*command.launch))
            return refuse(call, CL_INVALID_KERNEL_ARGS, *fault);
        if (const auto fault = local_memory_fault(*command.launch, command.queue->device))
            refuse(call, CL_OUT_OF_RESOURCES, *fault);
    }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<ArgumentCheck>();
}

}  // namespace clarion::checks::arguments
