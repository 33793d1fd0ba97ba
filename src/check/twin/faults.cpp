#include "check/twin/faults.hpp"

#include <algorithm>

#include "check/report/journal.hpp"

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

/// What a faulty access was meant for.
struct Target {
    const MemoryObject* object = nullptr;  ///< Null for a null pointer.
    const Argument* argument = nullptr;
    std::string opening;  ///< "'tile' (local"
};

Target target_of(const Offender& offender, const Launched& launch) {
    const std::uint32_t number = offender.object & ~report::guessed_bit;
    if (number < launch.arguments.size())
        return {&launch.facts->arguments[number], &launch.arguments[number], launch.opening_for(number)};
    const MemoryObject* variable = numbered(*launch.recipe, &Unit::objects, number - report::max_arguments);
    if (variable == nullptr) return {};
    return {variable, nullptr, fmt::format("'{}' ({}", variable->name, variable->space)};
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
std::string describe(const Target& target, std::uint64_t size, bool in_bytes) {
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

std::string describe(const Offender& offender, const Site& site, const Target& target) {
    const std::string who = fmt::format("work-item ({}, {}, {}) {}", offender.item[0], offender.item[1],
                                        offender.item[2], site.writes ? "wrote" : "read");
    const std::string means = site.builtin.empty() ? "" : " with " + site.builtin;
    if (target.object == nullptr) {
        return fmt::format("{} address {:#x}{}, through a pointer that is null, unset or into nothing", who,
                           static_cast<std::uint64_t>(offender.offset), means);
    }
    const std::string part = part_touched(offender, *target.object);
    std::string message = fmt::format(
        "{} {} of {}{}", who, part, describe(target, offender.object_size, part.starts_with("byte")), means);
    switch (offender.tally % report::fault_kinds) {
        case report::misaligned:
            return fmt::format("{}, at an address that is not aligned for {}", message, site.type);
        case report::read_only_write: return message + ", which was created with CL_MEM_READ_ONLY";
        default:
            if ((offender.object & report::guessed_bit) == 0) return message;
            return message + ", the nearest object to a pointer of unknown origin";
    }
}

Offender earliest_offender(const report::Head& head, const report::Tally& tally) {
    const auto order = [](const Offender& offender) {
        return std::tuple{offender.launch, offender.item[2], offender.item[1], offender.item[0]};
    };
    Offender earliest = tally.first;
    for (const Offender& spare :
         std::span(head.spares).first(std::min<std::size_t>(head.spares_taken, head.spares.size()))) {
        if (spare.tally == earliest.tally && order(spare) < order(earliest)) earliest = spare;
    }
    return earliest;
}

}  // namespace

void record_faults(std::span<const Launched> launches, const report::Head& head,
                   std::span<const report::Tally> tallies) {
    for (std::size_t number = 0; number < tallies.size(); ++number) {
        const report::Tally& tally = tallies[number];
        const std::uint64_t count = std::uint64_t{tally.count_high} << 32U | tally.count_low;
        if (count == 0) continue;
        const Offender offender = earliest_offender(head, tally);
        // What no check guards, such as inline assembly, can write over the report.
        const Launched& launch = launches[offender.launch < launches.size() ? offender.launch : 0];
        const Site& site = *numbered(*launch.recipe, &Unit::sites, number / report::fault_kinds);
        const Target target = target_of(offender, launch);

        const std::string verb = site.writes ? "write" : "read";
        const std::array<std::pair<Kind, std::string>, report::fault_kinds> headings{
            {{Kind::out_of_bounds, "out-of-bounds " + verb},
             {Kind::misaligned, "misaligned " + verb},
             {Kind::read_only_write, "write to a read-only buffer"}}};
        const auto& [kind, title] = headings[number % report::fault_kinds];
        std::vector<HostPlace> places{{"launched", launch.stack}};
        if (target.argument != nullptr && target.argument->created.addresses[0] != nullptr)
            places.push_back({"buffer created", target.argument->created});
        journal::record({.kind = kind,
                         .title = title,
                         .kernel = launch.kernel,
                         .line = site.line,
                         .message = describe(offender, site, target),
                         .count = count},
                        places, target.object != nullptr ? target.object->name : "");
    }
}

}  // namespace clarion::check
