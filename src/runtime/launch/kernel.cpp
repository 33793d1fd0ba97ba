#include <fmt/format.h>

#include <clarion/kernel.hpp>

#include "runtime/khronos.hpp"
#include "runtime/launch/kernel_state.hpp"
#include "runtime/program/reflection.hpp"

namespace clarion {

namespace {

cl_int set_argument(cl_kernel kernel, cl_uint index, const Argument& argument) {
    using Kind = Argument::Kind;
    if (argument.kind() == Kind::local)
        return clSetKernelArg(kernel, index, argument.local_count() * argument.dtype().size, nullptr);
    if (argument.kind() != Kind::buffer && argument.kind() != Kind::null)
        return clSetKernelArg(kernel, index, argument.value().size(), argument.value().data());
    cl_mem handle = argument.buffer().handle();
    return clSetKernelArg(kernel, index, sizeof(cl_mem), &handle);
}

}  // namespace

detail::KernelState::KernelState(std::shared_ptr<Queue> owner, const cl::Program& program, Signature declared)
    : queue(std::move(owner)),
      signature(std::move(declared)),
      name(std::make_shared<std::string>(signature.name)) {
    cl_int status = CL_SUCCESS;
    kernel = cl::Kernel(program, name->c_str(), &status);
    if (status != CL_SUCCESS) queue->fail(status, "clCreateKernel", *name + "()");

    const cl::Device device(queue->device().handle, true);
    const auto ask = [&](cl_kernel_work_group_info question, auto* answer) {
        check(kernel.getWorkGroupInfo(device, question, answer), "clGetKernelWorkGroupInfo", *name + "()");
    };
    ask(CL_KERNEL_WORK_GROUP_SIZE, &max_group_size);
    ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, &required_group);
    ask(CL_KERNEL_LOCAL_MEM_SIZE, &own_local_memory);
}

std::string detail::KernelState::declaration() const {
    std::vector<std::string> declarations;
    declarations.reserve(signature.parameters.size());
    for (const Parameter& parameter : signature.parameters) {
        declarations.push_back(parameter.declared_type() +
                               (parameter.name.empty() ? "" : " " + parameter.name));
    }
    return fmt::format("{}({})", signature.name, fmt::join(declarations, ", "));
}

Event Kernel::launch(const Range& range, std::span<const Argument> arguments, Timed timed) const {
    detail::require_unforked();
    const detail::KernelState& state = *state_;
    detail::Queue& queue = *state.queue;
    state.check_arguments(arguments);
    const Range grouped = state.check_group(range);
    if (grouped.empty()) return {};

    const auto admitted = queue.admission();
    detail::Queue::Lock lock = queue.lock();
    for (cl_uint index = 0; index < arguments.size(); ++index) {
        const cl_int status = set_argument(handle(), index, arguments[index]);
        if (status == CL_SUCCESS) continue;
        lock.unlock();
        queue.fail(status, "clSetKernelArg", fmt::format("argument {} of {}", index, signature()));
    }
    cl_event event = nullptr;
    const cl_int status =
        clEnqueueNDRangeKernel(queue.handle(), handle(), grouped.dimensions(), nullptr,
                               grouped.items().data(), grouped.has_group() ? grouped.group().data() : nullptr,
                               0, nullptr, timed == Timed::yes || queue.is_recorded(lock) ? &event : nullptr);
    if (status == CL_SUCCESS) {
        ++state.launches;
        return queue.note_launch(lock, event, state.name, grouped);
    }

    lock.unlock();
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES) {
        state.check_promised_group(grouped);
    }
    queue.fail(status, "clEnqueueNDRangeKernel", fmt::format("{}() over {}", name(), to_string(grouped)));
}

std::span<const Parameter> Kernel::parameters() const noexcept {
    return state_->signature.parameters;
}

Argument Kernel::argument(std::size_t index, std::span<const PlainNumber> numbers) const {
    if (index >= parameters().size())
        throw ArgumentError(fmt::format("{} has no argument {}", signature(), index), CL_INVALID_ARG_INDEX);
    return Argument::from_numbers(name(), index, parameters()[index], numbers);
}

const std::string& Kernel::name() const noexcept {
    return state_->signature.name;
}

std::string Kernel::signature() const {
    return state_->declaration();
}

bool Kernel::fully_checked() const {
    return !detail::has_unresolved_types({state_->signature});
}

std::size_t Kernel::max_group_size() const noexcept {
    return state_->max_group_size;
}

cl_kernel Kernel::handle() const noexcept {
    return state_->kernel();
}

}  // namespace clarion
