// Launches on slices that the device cannot align, and so has no handle for. Each gets an aligned copy.

#include <fmt/core.h>

#include <algorithm>

#include "runtime/launch/kernel_state.hpp"
#include "runtime/memory/memory_state.hpp"

namespace clarion::detail {

namespace {

struct StandIn {
    Memory slice;
    Memory copy;
    bool is_written = false;
};

bool needs_stand_in(const Memory& memory) {
    return memory.size() != 0 && !memory.state()->is_aligned;
}

}  // namespace

/// A kernel could tell the copy from the slice by writing through one argument and reading through another.
void KernelState::check_stand_in(std::span<const Argument> arguments, std::size_t index) const {
    const Memory& slice = memory_of(arguments[index]);
    for (std::size_t other = 0; other < arguments.size(); ++other) {
        const Memory& memory = memory_of(arguments[other]);
        if (!slice.overlaps(memory) || (slice.coincides_with(memory) && needs_stand_in(memory))) continue;
        if (!may_write(index, arguments[index]) && !may_write(other, arguments[other])) continue;
        const Device& device = queue->device();
        throw ArgumentError(
            fmt::format(
                "{}(): argument {} '{}' is a slice from byte {}, and {} aligns only multiples of {}, so "
                "the kernel would get a copy; but it overlaps argument {} '{}', and one of them may be "
                "written. Pass the whole buffer and an offset, or declare both const",
                signature.name, index, signature.parameters[index].name, slice.state()->offset,
                device.label(), device.buffer_alignment, other, signature.parameters[other].name),
            CL_MISALIGNED_SUB_BUFFER_OFFSET);
    }
}

Event KernelState::enqueue_with_stand_ins(Queue& target, const Range& range,
                                          std::span<const Argument> arguments, Timed timed) const {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (needs_stand_in(memory_of(arguments[index]))) check_stand_in(arguments, index);
    }
    const Event all = target.exclusively([&] {
        Event commands;
        std::vector<StandIn> stand_ins;
        std::vector<Argument> passed(arguments.begin(), arguments.end());
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            const Memory& slice = memory_of(arguments[index]);
            if (!needs_stand_in(slice)) continue;
            auto found = std::ranges::find_if(
                stand_ins, [&](const StandIn& known) { return known.slice.coincides_with(slice); });
            if (found == stand_ins.end()) {
                found =
                    stand_ins.insert(found, {slice, spare_memory(target, stand_ins.size(), slice.size())});
                commands = commands.through(copy_on_device(target, slice, found->copy));
            }
            if (may_write(index, arguments[index])) *found = {slice, found->copy, true};
            passed[index] = Argument(Buffer<std::byte>(found->copy), arguments[index].dtype());
        }
        commands = commands.through(enqueue(target, range, passed, timed));
        for (const StandIn& each : stand_ins) {
            if (each.is_written) commands = commands.through(copy_on_device(target, each.copy, each.slice));
        }
        return commands;
    });
    return timed == Timed::yes ? all : Event();
}

}  // namespace clarion::detail
