#include <fmt/format.h>

#include <clarion/kernel.hpp>

#include "runtime/khronos.hpp"
#include "runtime/launch/kernel_state.hpp"
#include "runtime/memory/memory_state.hpp"
#include "runtime/memory/texture_state.hpp"
#include "runtime/program/drivers_cache.hpp"
#include "runtime/program/reflection.hpp"

namespace clarion {

namespace {

/// PoCL 5 miscounts the uses of a kernel's code, and aborts, if two queues run it at once over a narrow and a
/// wide range, or with and without an offset. 3.1 and 7 do not; those between are taken to.
bool runs_one_kernel_at_a_time(const Device& device) {
    if (device.type != DeviceType::cpu || !detail::is_pocl(device)) return false;
    return std::ranges::any_of(std::array{"PoCL 4.", "PoCL 5.", "PoCL 6."}, [&](const char* version) {
        return device.platform_version.find(version) != std::string::npos;
    });
}

}  // namespace

detail::KernelState::KernelState(std::shared_ptr<Queue> owner, const cl::Program& program, Signature declared)
    : queue(std::move(owner)),
      signature(std::move(declared)),
      name(std::make_shared<std::string>(signature.name)),
      takes_turns_(runs_one_kernel_at_a_time(queue->device())) {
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

bool detail::KernelState::may_write(std::size_t index, const Argument& argument) const {
    const Parameter& parameter = signature.parameters[index];
    if (argument.kind() == Argument::Kind::texture) return parameter.access != Access::read_only;
    return !parameter.is_const && parameter.space != Space::constant && memory_of(argument).writable();
}

std::vector<detail::Use> detail::KernelState::uses_of(std::span<const Argument> arguments) const {
    std::vector<Use> uses;
    uses.reserve(arguments.size() + 1);
    if (takes_turns_) uses.push_back({&queue->launch_log, 0, 1, true});
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Argument& argument = arguments[index];
        if (TextureState* texture = TextureState::of(argument.texture())) {
            uses.push_back(texture->use(may_write(index, argument)));
        } else if (!argument.buffer().empty()) {
            uses.push_back(use_of(memory_of(argument), may_write(index, argument)));
        }
    }
    return uses;
}

cl_int detail::KernelState::set_argument(cl_uint index, const Argument& argument) const {
    const auto set = [&](auto handle) { return clSetKernelArg(kernel(), index, sizeof(void*), &handle); };
    switch (argument.kind()) {
        case Argument::Kind::local:
            return clSetKernelArg(kernel(), index, argument.local_count() * argument.dtype().size, nullptr);
        case Argument::Kind::buffer:
        case Argument::Kind::null: return set(argument.buffer().handle());
        case Argument::Kind::texture: return set(argument.texture().handle());
        case Argument::Kind::sampler: return set(queue->sampler(argument.sampler().value_or(Sampler{})));
        default: return clSetKernelArg(kernel(), index, argument.value().size(), argument.value().data());
    }
}

Event detail::KernelState::enqueue(Queue& target, const Range& range, std::span<const Argument> arguments,
                                   Timed timed) const {
    const auto admitted = target.admission();
    const Queue::Lock turn = takes_turns_ ? Queue::Lock(queue->launch_turn) : Queue::Lock();
    const Ticket ticket = Queue::any_is_further() ? order(target, uses_of(arguments)) : 0;
    Queue::Lock lock = target.lock();
    for (cl_uint index = 0; index < arguments.size(); ++index) {
        const cl_int status = set_argument(index, arguments[index]);
        if (status == CL_SUCCESS) continue;
        lock.unlock();
        target.fail(status, "clSetKernelArg", fmt::format("argument {} of {}", index, declaration()));
    }
    cl_event event = nullptr;
    const cl_int status = clEnqueueNDRangeKernel(
        target.handle(), kernel(), range.dimensions(), range.has_offset() ? range.offset().data() : nullptr,
        range.items().data(), range.has_group() ? range.group().data() : nullptr, 0, nullptr,
        timed == Timed::yes || target.is_recorded(lock) ? &event : nullptr);
    if (status == CL_SUCCESS) {
        ++launches;
        Event launch = target.note_launch(lock, event, name, range);
        lock.unlock();
        // Another thread may have opened a queue meanwhile.
        if (Queue::any_is_further()) note(target, uses_of(arguments), ticket, event);
        return launch;
    }

    lock.unlock();
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES) check_promised_group(range);
    target.fail(status, "clEnqueueNDRangeKernel", fmt::format("{}() over {}", *name, to_string(range)));
}

Event Kernel::launch(const Range& range, std::span<const Argument> arguments, Timed timed) const {
    detail::require_unforked();
    const detail::KernelState& state = *state_;
    detail::Queue& queue = queue_ ? *queue_ : *state.queue;
    const bool are_aligned = state.check_arguments(arguments);
    const Range grouped = state.check_group(range);
    if (grouped.empty()) return {};
    return are_aligned ? state.enqueue(queue, grouped, arguments, timed)
                       : state.enqueue_with_stand_ins(queue, grouped, arguments, timed);
}

Kernel Kernel::on(const Context& queue) const {
    // Two adoptions of one queue have a lock each, and so cannot share a cl_kernel.
    if (&queue.queue()->first() != state_->queue.get()) {
        throw ArgumentError(
            fmt::format("Kernel::on(): {}() belongs to another Context, on {}; build it in this one", name(),
                        state_->queue->device().label()),
            CL_INVALID_CONTEXT);
    }
    Kernel moved = *this;
    moved.queue_ = queue.queue();
    return moved;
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
    return !detail::has_unresolved_types({state_->signature}) &&
           std::ranges::all_of(parameters(), [](const Parameter& one) {
               return one.space != Parameter::Space::image || (one.access && detail::names_image_type(one));
           });
}

std::size_t Kernel::max_group_size() const noexcept {
    return state_->max_group_size;
}

cl_kernel Kernel::handle() const noexcept {
    return state_->kernel();
}

}  // namespace clarion
