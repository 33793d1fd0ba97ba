#include <fmt/core.h>

#include <clarion/kernel.hpp>

#include "runtime/failure.hpp"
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
    ask(CL_KERNEL_WORK_GROUP_SIZE, &limits.max_group_size);
    ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, &limits.required_group);
    ask(CL_KERNEL_LOCAL_MEM_SIZE, &limits.own_local_memory);
}

Argument Argument::local(DType dtype, std::size_t count) {
    if (dtype.size == 0) throw ArgumentError("local memory cannot be of a type without a size");
    Argument argument(Kind::local, dtype, "", 0);
    argument.local_count_ = count;
    return argument;
}

Event Kernel::launch(const Range& range, std::span<const Argument> arguments, Timed timed) const {
    detail::require_unforked();
    const detail::KernelState& state = *state_;
    detail::Queue& queue = *state.queue;
    state.check_arguments(arguments);
    const Range grouped = detail::check_group(state.signature, state.limits, queue.device(), range);
    if (grouped.empty()) return {};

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
        detail::check_promised_group(state.signature, state.limits, queue.device(), grouped);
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
    return to_string(state_->signature);
}

bool Kernel::fully_checked() const {
    return !detail::has_unresolved_types({state_->signature});
}

std::size_t Kernel::max_group_size() const noexcept {
    return state_->limits.max_group_size;
}

cl_kernel Kernel::handle() const noexcept {
    return state_->kernel();
}

}  // namespace clarion
