#include "instrumented/plugin.hpp"
#include "kernels/races.hpp"
#include "kernels/stamp.hpp"

namespace clarion::checks::races {

namespace {

using namespace instrumented;
using channel::Finding;

using instrumented::ulong;
using rewrite::Site;

#include "checks/races/stamp.h"

const char* deed_of(const Site& site) {
    return site.writes ? "wrote" : "read";
}

/// A stamp does not say through which argument its access went.
std::string aliases_of(const Fault& fault) {
    if (fault.argument == nullptr) return "";
    const Region own(*fault.argument);
    const std::size_t byte = own.storage_offset + fault.record.offset;
    std::string aliases;
    for (std::size_t position = 0; own.storage != nullptr && position < fault.launch.arguments.size();
         ++position) {
        const intercept::KernelArgument& argument = fault.launch.arguments[position];
        const Region other(argument);
        if (&argument != fault.argument && other.storage == own.storage &&
            byte - other.storage_offset < other.size)
            aliases += fmt::format("; {}) holds the same bytes", fault.launch.opening_for(position));
    }
    return aliases;
}

/// Either access may have come first, so the finding is put on the later line and a pair is told once.
template <bool is_harmless>
std::optional<Finding> describe(const Fault& fault) {
    const std::uint64_t other_item = fault.other() >> __CLARION_ITEM_SHIFT;
    const std::uint64_t other_site = fault.other() >> __CLARION_SITE_SHIFT & __CLARION_LAST_SITE;
    const Site* known = other_site != __CLARION_LAST_SITE ? fault.site_numbered(other_site - 1) : nullptr;
    const Site& own = fault.site;
    const Site other = known != nullptr ? *known : Site{};
    const std::uint64_t item = fault.item_number();

    std::string gap = "; they are in different groups, which nothing orders";
    if (fault.group_of(item) == fault.group_of(other_item)) {
        gap = fmt::format(", with no barrier(CLK_{}_MEM_FENCE) between them",
                          fault.object != nullptr && fault.object->space == "local" ? "LOCAL" : "GLOBAL");
    }
    const bool own_is_later =
        std::tie(own.line.number, own.line.file) >= std::tie(other.line.number, other.line.file);
    return Finding{
        .kind = "data-race",
        .is_note = is_harmless,
        .title = is_harmless ? "race that writes the same value" : "data race",
        .line = own_is_later ? own.line : other.line,
        .message = fmt::format("{} {} {}{} {}, and {} {} it{} {}{}", fault.item_numbered(other_item),
                               known != nullptr ? deed_of(other) : "touched", fault.part_of_object(),
                               means_of(other), at_line(other.line), fault.item_numbered(item), deed_of(own),
                               means_of(own), at_line(own.line), gap + aliases_of(fault)),
        .other_line = own_is_later ? other.line : own.line};
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {.subject = "races",
            .device_code = std::string(kernels::stamp).append(kernels::races),
            .faults = {{"__CLARION_RACE", describe<false>}, {"__CLARION_SAME_VALUE_RACE", describe<true>}},
            .omissions = {{"__CLARION_LOST_ORDER",
                           {"races",
                            "the order within some groups is left out, because they passed a "
                            "sub_group_barrier, or 16,383 barriers"}}},
            .shadow = {.cell_size = sizeof(__clarion_cell)}};
}

}  // namespace clarion::checks::races
