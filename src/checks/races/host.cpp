#include "checks/races/layout.hpp"
#include "checks/races/suspects.hpp"
#include "instrumented/plugin.hpp"
#include "kernels/clocks.hpp"
#include "kernels/global_cells.hpp"
#include "kernels/local_cells.hpp"
#include "kernels/logging.hpp"
#include "kernels/order_log.hpp"
#include "kernels/race_state.hpp"
#include "kernels/races.hpp"
#include "kernels/same_value.hpp"
#include "kernels/stamps.hpp"
#include "kernels/wide_cells.hpp"

namespace clarion::checks::races {

namespace {

using namespace instrumented;
using channel::Finding;
using rewrite::Site;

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

std::string gap_in(const Fault& fault, bool is_local, bool is_foreign) {
    if ((fault.other() & __CLARION_TOO_NARROW) != 0)
        return "; both are atomic, but the scope of one does not hold the other's work-item";
    const bool has_log =
        layout_for(fault.launch).log_capacity != 0 && !fault.launch.recipe->separately_compiled;
    if (is_foreign) {
        return has_log
                   ? "; they are in different groups, and no release and acquire of device scope order them"
                   : "; they are in different groups, which nothing orders";
    }
    return fmt::format(", with no barrier(CLK_{}_MEM_FENCE) between them{}", is_local ? "LOCAL" : "GLOBAL",
                       has_log ? ", and no release and acquire" : "");
}

/// Either access may have come first, so the finding is put on the later line and a pair is told once.
template <bool is_harmless>
std::optional<Finding> describe(const Fault& fault) {
    const std::uint64_t rival = fault.other();
    const bool is_local = fault.object != nullptr && fault.object->space == "local";
    const Site* known =
        site_coded(fault.launch,
                   rival >> __CLARION_RIVAL_CODE_SHIFT & ((1U << __CLARION_RIVAL_CODE_BITS) - 1), is_local);
    const Site& own = fault.site;
    const Site other = known != nullptr ? *known : Site{};
    const std::uint64_t item = fault.item_number();
    const auto other_item = static_cast<std::uint32_t>(rival);

    const bool is_named = (rival & __CLARION_UNNAMED) == 0;
    const bool is_foreign =
        is_named ? fault.group_of(item) != fault.group_of(other_item) : (rival & __CLARION_FOREIGN) != 0;
    const bool own_is_later =
        std::tie(own.line.number, own.line.file) >= std::tie(other.line.number, other.line.file);
    return Finding{.kind = "data-race",
                   .is_note = is_harmless,
                   .title = is_harmless ? "race that writes the same value" : "data race",
                   .line = own_is_later ? own.line : other.line,
                   .message = fmt::format(
                       "{} {} {}{} {}, and {} {} it{} {}{}{}",
                       is_named ? fault.item_numbered(other_item) : "another work-item",
                       known != nullptr ? deed_of(other) : "touched", fault.part_of_object(), means_of(other),
                       at_line(other.line), fault.item_numbered(item), deed_of(own), means_of(own),
                       at_line(own.line), gap_in(fault, is_local, is_foreign), aliases_of(fault)),
                   .other_line = own_is_later ? other.line : own.line};
}

void bind_layout(Launch& launch, Setup& setup) {
    const Layout layout = layout_for(launch);
    setup.bind("compact_layout", layout.compact);
    setup.bind("wide_layout", layout.wide);
    setup.bind("log_capacity", layout.log_capacity);
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {
        .subject = "races",
        .device_code = fmt::format("{}{}{}{}{}{}{}{}{}", kernels::stamps, kernels::order_log,
                                   kernels::same_value, kernels::local_cells, kernels::global_cells,
                                   kernels::logging, kernels::wide_cells, kernels::clocks, kernels::races),
        .faults = {{"__CLARION_RACE", describe<false>}, {"__CLARION_SAME_VALUE_RACE", describe<true>}},
        .omissions = {{"__CLARION_LOST_ORDER",
                       {"races",
                        "the order within some groups is left out, because they passed more barriers "
                        "than a launch of that size can count"}}},
        .definitions =
            [](const Launch& launch, bool) {
                return fmt::format("#define __CLARION_LOGS_ORDER {:d}\n",
                                   layout_for(launch).log_capacity != 0);
            },
        .prepare = bind_layout,
        .shadow = {.cells_for = [](const Launch& launch) { return layout_for(launch).request; },
                   .read_log = judge_suspects,
                   .item_members = kernels::race_state}};
}

}  // namespace clarion::checks::races
