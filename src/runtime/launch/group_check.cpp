#include <fmt/format.h>

#include <clarion/error.hpp>

#include "runtime/launch/kernel_state.hpp"

namespace clarion::detail {

namespace {

[[noreturn]] void refuse(const Signature& signature, const Range& range, const std::string& reason) {
    throw ArgumentError(fmt::format("{}() cannot run over {}: {}", signature.name, to_string(range), reason),
                        CL_INVALID_WORK_GROUP_SIZE);
}

std::size_t group_size(const Range& range) {
    std::size_t size = 1;
    for (unsigned axis = 0; axis < range.dimensions(); ++axis) size *= range.group()[axis];
    return size;
}

Range with_required_group(const Signature& signature, const Range::Sizes& required, const Range& range) {
    for (unsigned axis = 0; axis < required.size(); ++axis) {
        const bool used = axis < range.dimensions();
        const bool agrees = used && range.has_group()
                                ? range.group()[axis] == required[axis]
                                : (used ? range.items()[axis] : 1) % required[axis] == 0;
        if (agrees) continue;
        refuse(signature, range,
               fmt::format("it requires groups of {}; launch a multiple of that, or guard the index in the "
                           "kernel and use rounded_up_to()",
                           fmt::join(required, "x")));
    }
    if (range.has_group()) return range;
    if (range.dimensions() == 1) return range.in_groups_of(required[0]);
    if (range.dimensions() == 2) return range.in_groups_of(required[0], required[1]);
    return range.in_groups_of(required[0], required[1], required[2]);
}

}  // namespace

Range KernelState::check_group(const Range& range) const {
    const Device& device = queue->device();
    const Range grouped =
        required_group[0] != 0 ? with_required_group(signature, required_group, range) : range;
    if (!grouped.has_group()) return grouped;
    for (unsigned axis = 0; axis < grouped.dimensions(); ++axis) {
        if (grouped.group()[axis] <= device.max_group_extent[axis]) continue;
        refuse(signature, grouped,
               fmt::format("a group is {} long in dimension {}, but {} allows {}", grouped.group()[axis],
                           axis, device.label(), device.max_group_extent[axis]));
    }
    if (group_size(grouped) > device.max_group_size) {
        refuse(signature, grouped,
               fmt::format("a group has {} work-items, but {} allows {}", group_size(grouped), device.label(),
                           device.max_group_size));
    }
    return grouped;
}

void KernelState::check_promised_group(const Range& range) const {
    if (group_size(range) <= max_group_size) return;
    refuse(signature, range,
           fmt::format("a group has {} work-items, but {} has the registers and memory for {} of this kernel",
                       group_size(range), queue->device().label(), max_group_size));
}

}  // namespace clarion::detail
