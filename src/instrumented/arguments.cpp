#include "instrumented/arguments.hpp"

#include "instrumented/handle.hpp"
#include "instrumented/report.hpp"

namespace clarion::check {

namespace {

cl_int set_own(cl_kernel kernel, cl_uint position, const Argument& argument) {
    switch (argument.form) {
        case Argument::Form::local_memory:
            return driver.clSetKernelArg(kernel, position, argument.size, nullptr);
        case Argument::Form::svm_pointer:
            return driver.clSetKernelArgSVMPointer(kernel, position, argument.svm_pointer);
        default: return driver.clSetKernelArg(kernel, position, argument.bytes.size(), argument.bytes.data());
    }
}

/// As __clarion_from_argument() reads it: bytes before the pointer, in all, and writable; and the position.
cl_ulong4 origin_of(const Argument& argument, cl_uint position) {
    if (argument.svm_pointer != nullptr && argument.size == 0)  // Any of the host's memory.
        return {
            {reinterpret_cast<std::uintptr_t>(argument.svm_pointer), CL_ULONG_MAX, CL_ULONG_MAX, position}};
    return {{argument.svm_offset, argument.size, argument.read_only ? 0 : argument.size, position}};
}

}  // namespace

void set_arguments(cl_kernel kernel, const Launch& launch, const Signature& signature, cl_mem report,
                   cl_uint number_in_batch, bool counts_writes, const Shadow& shadow) {
    cl_uint next = 0;
    for (const Argument& argument : launch.arguments)
        require(set_own(kernel, next++, argument), "clSetKernelArg");
    for (const auto& [name, value] : launch.exec_info)
        require(driver.clSetKernelExecInfo(kernel, name, value.size(), value.data()), "clSetKernelExecInfo");

    const auto add = [&](const void* value, std::size_t size) {
        require(driver.clSetKernelArg(kernel, next++, size, value), "clSetKernelArg");
    };
    const bool has_svm = launch.context_has_svm || !launch.exec_info.empty();
    const cl_uint modes = (has_svm ? check::report::follows_any_pointer : 0) |
                          (counts_writes ? check::report::counts_writes : 0);
    const auto add_buffer = [&](cl_mem buffer) { add(&buffer, sizeof(cl_mem)); };
    add_buffer(report);
    add(&number_in_batch, sizeof number_in_batch);
    add(&modes, sizeof modes);
    if (shadow.buffer.memory) {
        const cl_ulong no_caller = 0;
        add_buffer(shadow.buffer.memory.get());
        add(&no_caller, sizeof no_caller);
    }
    for (cl_uint position = 0; position < signature.size(); ++position) {
        if (!signature[position].is_pointer()) continue;
        const cl_ulong4 origin = origin_of(launch.arguments[position], position);
        add(&origin, sizeof origin);
        if (shadow.buffer.memory) add_buffer(shadow.maps[position].get());
    }
}

}  // namespace clarion::check
