#include "instrumented/fault.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace clarion::instrumented {

namespace {

using namespace rewrite;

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
std::string part_accessed(const Record& record, const MemoryObject& object) {
    const auto element = static_cast<std::int64_t>(object.element_size);
    const auto offset = static_cast<std::int64_t>(record.offset);
    const auto size = static_cast<std::int64_t>(record.size);
    const std::int64_t within = (offset % element + element) % element;
    const bool in_elements =
        object.element_type != "bytes" && (within + size <= element || (within == 0 && size % element == 0));
    const std::int64_t first = in_elements ? (offset - within) / element : offset;
    const std::int64_t count = in_elements ? std::max<std::int64_t>(size / element, 1) : size;
    const char* unit = in_elements ? "element" : "byte";
    if (size < 0) return fmt::format("{} bytes from {} {}", record.size, unit, first);
    return count == 1
               ? fmt::format("{} {}", unit, first)
               : fmt::format("{}s {} to {}", unit, first, static_cast<std::int64_t>(first + (count - 1ULL)));
}

/// "'pixels' (argument 0, 921600 uchar)".
std::string describe_target(const Fault& target, std::uint64_t size, bool in_bytes) {
    const MemoryObject& object = *target.object;
    if (size == 0) return target.opening + ", a null buffer)";
    std::string extent = fmt::format("{} {}", size / object.element_size, object.element_type);
    if (size < object.element_size) {
        extent = fmt::format("{} bytes, less than one {}", size, object.element_type);
    } else if (object.element_size > 1 && (in_bytes || size % object.element_size != 0)) {
        extent += fmt::format(" in {} bytes", size);
    }
    const auto* memory = dynamic_cast<intercept::Memory*>(
        target.argument != nullptr ? target.argument->object.get() : nullptr);
    if (memory != nullptr && memory->is_buffer() && memory->root) extent = "a sub-buffer of " + extent;
    if (target.argument != nullptr && object.space == "local") extent = "local, " + extent;
    return fmt::format("{}, {})", target.opening, extent);
}

}  // namespace

Fault::Fault(const Record& found, std::size_t site_number, Launch& in_launch, const ReportHead& in_report,
             const Tally& tally)
    : record(found),
      launch(in_launch),
      group_size(in_report.group_sizes[found.launch % __CLARION_LAUNCHES]),
      site(*site_numbered(site_number)),
      ended_loop(tally.ended_loop != 0 ? site_numbered(tally.ended_loop - 1) : nullptr) {
    const std::uint32_t number = record.object & ~__CLARION_GUESSED;
    if (number < launch.arguments.size()) {
        object = &launch.facts->arguments[number];
        argument = &launch.arguments[number];
        opening = launch.opening_for(number);
        return;
    }
    object = numbered(*launch.recipe, &Unit::objects, number - __CLARION_MAX_ARGUMENTS);
    if (object != nullptr) opening = fmt::format("'{}' ({}", object->name, object->space);
}

std::string Fault::part_of_object() const {
    if (object == nullptr) return "unknown memory";
    const std::string part = part_accessed(record, *object);
    return fmt::format("{} of {}", part,
                       describe_target(*this, record.object_size, part.starts_with("byte")));
}

const rewrite::Site* Fault::site_numbered(std::size_t number) const {
    return site_in(*launch.recipe, number);
}

std::string Fault::item() const {
    return fmt::format("work-item ({})", fmt::join(record.item, ", "));
}

std::uint64_t Fault::group_of(std::uint64_t number) const {
    return number >> std::bit_width(group_size[0] * group_size[1] * group_size[2] - 1);
}

std::string Fault::item_numbered(std::uint64_t number) const {
    std::uint64_t group = group_of(number);
    std::uint64_t within = number % std::bit_ceil(group_size[0] * group_size[1] * group_size[2]);
    std::array<std::uint64_t, 3> position{};
    for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
        const std::uint64_t side = std::max(group_size[axis], 1U);
        const std::uint64_t groups = (launch.global[axis] + side - 1) / side;
        position[axis] = launch.offset[axis] + group % groups * side + within % side;
        group /= groups;
        within /= side;
    }
    return fmt::format("work-item ({})", fmt::join(position, ", "));
}

const rewrite::Site* site_in(const rewrite::Recipe& recipe, std::size_t number) {
    return numbered(recipe, &Unit::sites, number);
}

std::string means_of(const rewrite::Site& site) {
    return site.builtin.empty() ? "" : " with " + site.builtin;
}

std::string at_line(const channel::SourceLine& line) {
    if (line.number == 0) return "elsewhere";
    return fmt::format("at line {}{}{}", line.number, line.file.empty() ? "" : " of ", line.file);
}

}  // namespace clarion::instrumented
