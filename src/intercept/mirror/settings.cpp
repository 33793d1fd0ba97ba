#include "intercept/mirror/settings.hpp"

#include <fmt/core.h>

#include "intercept/mirror/parameters.hpp"
#include "intercept/mirror/registry.hpp"

namespace clarion::intercept {

cl_int apply_argument(cl_kernel kernel, cl_uint position, const KernelArgument& argument) {
    if (argument.usm_setter != nullptr) return argument.usm_setter(kernel, position, argument.svm_pointer);
    if (argument.form == KernelArgument::Form::svm_pointer)
        return driver.clSetKernelArgSVMPointer(kernel, position, argument.svm_pointer);
    return argument.form == KernelArgument::Form::local_memory
               ? driver.clSetKernelArg(kernel, position, argument.local_size, nullptr)
               : driver.clSetKernelArg(kernel, position, argument.bytes.size(), argument.bytes.data());
}

std::string unknown_settings(const Kernel& kernel, std::span<const KernelArgument> arguments) {
    if (kernel.tracking != Tracking::counted) return "its kernel was made by an extension function";
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (const std::string& setter = arguments[index].extension; !setter.empty())
            return fmt::format("{} was set by {}", describe_parameter(kernel, index), setter);
    }
    const auto lock = lock_objects();
    return kernel.extension.empty() ? "" : "its kernel was changed by " + kernel.extension;
}

cl_int apply_settings(cl_kernel kernel, std::span<const KernelArgument> arguments,
                      const ExecInfo& exec_info) {
    cl_uint position = 0;
    for (const KernelArgument& argument : arguments) {
        if (const cl_int status = apply_argument(kernel, position++, argument)) return status;
    }
    for (const auto& [name, value] : exec_info) {
        if (const cl_int status = driver.clSetKernelExecInfo(kernel, name, value.size(), value.data()))
            return status;
    }
    return CL_SUCCESS;
}

}  // namespace clarion::intercept
