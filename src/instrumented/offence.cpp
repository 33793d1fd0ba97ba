#include "instrumented/offence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace clarion::check {

namespace {

using report::Offender;

/// Sites and objects are numbered straight through the units of a program.
template <class Entry>
const Entry* numbered(const Recipe& recipe, std::vector<Entry> Unit::*list, std::size_t number) {
    for (const Unit& unit : recipe.units) {
        if (number < (unit.*list).size()) return &(unit.*list)[number];
        number -= (unit.*list).size();
    }
    return nullptr;
}

/// "element 7", "elements 4 to 7", or bytes where the access does not follow the elements.
std::string part_touched(const Offender& offender, const MemoryObject& object) {
    const auto element = static_cast<std::int64_t>(object.element_size);
    const auto size = static_cast<std::int64_t>(offender.size);
    const std::int64_t within = (offender.offset % element + element) % element;
    const bool in_elements =
        object.element_type != "bytes" && (within + size <= element || (within == 0 && size % element == 0));
    const std::int64_t first = in_elements ? (offender.offset - within) / element : offender.offset;
    const std::int64_t count = in_elements ? std::max<std::int64_t>(size / element, 1) : size;
    const char* unit = in_elements ? "element" : "byte";
    if (size < 0) return fmt::format("{} bytes from {} {}", offender.size, unit, first);
    return count == 1
               ? fmt::format("{} {}", unit, first)
               : fmt::format("{}s {} to {}", unit, first, static_cast<std::int64_t>(first + (count - 1ULL)));
}

/// "'pixels' (argument 0, 921600 uchar)".
std::string describe_target(const Offence& target, std::uint64_t size, bool in_bytes) {
    const MemoryObject& object = *target.object;
    if (size == 0) return target.opening + ", a null buffer)";
    std::string extent = fmt::format("{} {}", size / object.element_size, object.element_type);
    if (size < object.element_size) {
        extent = fmt::format("{} bytes, less than one {}", size, object.element_type);
    } else if (object.element_size > 1 && (in_bytes || size % object.element_size != 0)) {
        extent += fmt::format(" in {} bytes", size);
    }
    if (target.argument != nullptr && target.argument->is_sub_buffer) extent = "a sub-buffer of " + extent;
    if (target.argument != nullptr && object.space == "local") extent = "local, " + extent;
    return fmt::format("{}, {})", target.opening, extent);
}

}  // namespace

Offence::Offence(const Offender& found, const Launched& in_launch, const report::Head& head)
    : offender(found),
      launch(in_launch),
      group_size(head.group_size),
      fault(static_cast<report::Fault>(found.tally % report::fault_kinds)),
      site(*site_numbered(found.tally / report::fault_kinds)) {
    const std::uint32_t number = offender.object & ~report::guessed_bit;
    if (number < launch.arguments.size()) {
        object = &launch.facts->arguments[number];
        argument = &launch.arguments[number];
        opening = launch.opening_for(number);
        return;
    }
    object = numbered(*launch.recipe, &Unit::objects, number - report::max_arguments);
    if (object != nullptr) opening = fmt::format("'{}' ({}", object->name, object->space);
}

std::string Offence::part_of_object() const {
    const std::string part = part_touched(offender, *object);
    return fmt::format("{} of {}", part,
                       describe_target(*this, offender.object_size, part.starts_with("byte")));
}

const Site* Offence::site_numbered(std::size_t number) const {
    return numbered(*launch.recipe, &Unit::sites, number);
}

std::uint64_t Offence::group_of(std::uint64_t number) const {
    return number >> std::bit_width(group_size[0] * group_size[1] * group_size[2] - 1);
}

std::string Offence::item_numbered(std::uint64_t number) const {
    std::uint64_t group = group_of(number);
    std::uint64_t within = number % std::bit_ceil(group_size[0] * group_size[1] * group_size[2]);
    std::array<std::uint64_t, 3> position{};
    for (std::size_t axis = 0; axis < launch.global.size(); ++axis) {
        const std::uint64_t side = std::max(group_size[axis], 1U);
        const std::uint64_t groups = (launch.global[axis] + side - 1) / side;
        position[axis] =
            (launch.offset.empty() ? 0 : launch.offset[axis]) + group % groups * side + within % side;
        group /= groups;
        within /= side;
    }
    return fmt::format("work-item ({})", fmt::join(position, ", "));
}

std::string means_of(const Site& site) {
    return site.builtin.empty() ? "" : " with " + site.builtin;
}

}  // namespace clarion::check
