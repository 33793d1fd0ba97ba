#include "instrumented/group_faults.hpp"

namespace clarion::check {

namespace {

std::string at_line(const SourceLine& line) {
    if (line.number == 0) return "elsewhere";
    return fmt::format("at line {}{}{}", line.number, line.file.empty() ? "" : " of ", line.file);
}

const char* deed_of(const Site& site) {
    return site.writes ? "wrote" : "read";
}

/// A stamp does not say through which argument its access went.
std::string aliases_of(const Offence& offence) {
    const Argument* own = offence.argument;
    if (own == nullptr || own->storage == nullptr) return "";
    const std::size_t byte = own->storage_offset + offence.offender.offset;
    std::string aliases;
    for (std::size_t position = 0; position < offence.launch.arguments.size(); ++position) {
        const Argument& other = offence.launch.arguments[position];
        if (&other != own && other.storage == own->storage && byte - other.storage_offset < other.size)
            aliases += fmt::format("; {}) holds the same bytes", offence.launch.opening_for(position));
    }
    return aliases;
}

}  // namespace

/// Either access may have come first, so the finding is put on the later line and a pair is told once.
Finding describe_race(const Offence& offence) {
    const report::Stamp stamp{offence.offender.other()};
    const Site* known = stamp.site() ? offence.site_numbered(*stamp.site()) : nullptr;
    const Site& own = offence.site;
    const Site other = known != nullptr ? *known : Site{};
    const std::uint64_t item = offence.offender.item_number();
    const bool is_harmless = offence.fault == report::same_value_race;

    std::string gap = "; they are in different groups, which nothing orders";
    if (offence.group_of(item) == offence.group_of(stamp.item_number())) {
        gap = fmt::format(", with no barrier(CLK_{}_MEM_FENCE) between them",
                          offence.object->space == "local" ? "LOCAL" : "GLOBAL");
    }
    const bool own_is_later =
        std::tie(own.line.number, own.line.file) >= std::tie(other.line.number, other.line.file);
    return {.kind = "data-race",
            .is_note = is_harmless,
            .title = is_harmless ? "race that writes the same value" : "data race",
            .line = own_is_later ? own.line : other.line,
            .message =
                fmt::format("{} {} {}{} {}, and {} {} it{} {}{}", offence.item_numbered(stamp.item_number()),
                            known != nullptr ? deed_of(other) : "touched", offence.part_of_object(),
                            means_of(other), at_line(other.line), offence.item_numbered(item), deed_of(own),
                            means_of(own), at_line(own.line), gap + aliases_of(offence)),
            .other_line = own_is_later ? other.line : own.line};
}

Finding describe_divergence(const Offence& offence) {
    return {
        .kind = "barrier-divergence",
        .title = "divergent barrier",
        .line = offence.site.line,
        .message = fmt::format("{} and {} of one group went different ways {}, on their way to this barrier, "
                               "so the group was stopped there",
                               offence.item_numbered(offence.offender.item_number()),
                               offence.item_numbered(offence.offender.other()), at_line(offence.site.branch)),
        .other_line = offence.site.branch};
}

}  // namespace clarion::check
