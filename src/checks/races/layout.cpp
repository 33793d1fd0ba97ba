#include "checks/races/layout.hpp"

#include <algorithm>
#include <bit>

#include "checks/races/features.hpp"
#include "instrumented/fault.hpp"

namespace clarion::checks::races {

namespace {

using instrumented::Launch;

constexpr uint digest_bits = 8;
constexpr uint most_counter_bits = 31;
constexpr uint least_epoch_bits = 2;  ///< For epoch 0, the first, and the last, which stands for all later.
constexpr uint usual_epoch_bits = 14;

/// With barriers, compact cells have to tell this many bits' worth of work-items and epochs apart. That many
/// barriers take a GPU seconds.
constexpr uint least_item_and_epoch_bits = 36;
constexpr uint most_wide_item_bits = 28;
constexpr std::uint64_t most_log_entries = 1U << 21U;

uint width_of(std::uint64_t greatest) {
    return static_cast<uint>(std::bit_width(greatest));
}

std::span<const rewrite::Site> noted(const Launch& launch, const char* name) {
    const auto found = launch.facts->noted.find(name);
    return found != launch.facts->noted.end() ? found->second : std::span<const rewrite::Site>();
}

std::uint64_t last_code(const Launch& launch, bool is_local) {
    if (!launch.recipe->separately_compiled) {
        const auto codes = noted(launch, noted_codes(is_local));
        return codes.empty() ? 0 : codes.back().constant;
    }
    std::uint64_t sites = 0;
    for (const rewrite::Unit& unit : launch.recipe->units) sites += unit.sites.size();
    return sites;
}

/// At most, where the driver chooses the groups.
struct Extent {
    explicit Extent(const Launch& launch) {
        const bool is_known = launch.local[0] != 0;
        const std::uint64_t groups = instrumented::most_groups(launch);
        for (const std::size_t side : launch.local) group_size *= std::max<std::size_t>(side, 1);
        // Sizes that are no powers of two, and groups that are cut short, leave numbers unused.
        const auto spare = static_cast<uint>(is_known ? 0 : 1 + launch.dimensions);
        item_bits = std::min(width_of(groups - 1) + width_of(group_size - 1) + spare, 32U);
        if (!is_known) group_size = std::min(groups, instrumented::limits_of(launch).largest_group);
    }

    std::uint64_t group_size = 1;
    uint item_bits = 0;
};

/// Empty if the fields do not fit.
std::optional<CompactLayout> compact_layout(uint code_bits, uint item_bits, bool has_barriers) {
    CompactLayout layout{.entry_bits = code_bits + __CLARION_ENTRY_CODE_SHIFT};
    layout.epoch = 2 * layout.entry_bits + std::max(layout.entry_bits, digest_bits);
    const uint needed = has_barriers ? std::max(least_item_and_epoch_bits, item_bits + usual_epoch_bits)
                                     : item_bits + least_epoch_bits;
    if (layout.epoch + needed > __CLARION_GENERATION_SHIFT) return std::nullopt;
    layout.item = std::min(__CLARION_GENERATION_SHIFT - item_bits, layout.epoch + most_counter_bits);
    return layout;
}

/// The counters that the kernel has a use for share what is left.
WideLayout wide_layout(uint code_bits, uint item_bits, bool has_barriers, bool has_turns, bool has_steps) {
    constexpr uint least_share = 4;
    WideLayout layout{.step = __CLARION_WIDE_CODE_SHIFT + code_bits};
    const uint left = 64 - layout.step - std::clamp(item_bits, 1U, most_wide_item_bits);
    const uint others = (has_turns ? 1 : 0) + (has_steps ? 1 : 0);
    uint epoch_bits = std::max(left / (others + 1), std::min(usual_epoch_bits, left - others * least_share));
    epoch_bits = has_barriers ? std::min(epoch_bits, most_counter_bits) : least_epoch_bits;
    const uint share = others == 0 ? 0 : std::min((left - epoch_bits) / others, most_counter_bits);
    layout.turn = layout.step + (has_steps ? share : 0);
    layout.epoch = layout.turn + (has_turns ? share : 0);
    layout.item = layout.epoch + epoch_bits;
    return layout;
}

}  // namespace

Layout layout_for(const Launch& launch) {
    const instrumented::DeviceLimits& limits = instrumented::limits_of(launch);
    const auto own = noted(launch, noted_features);
    // A program with variables has one build, which has to serve all its kernels.
    const bool is_general = own.empty() || launch.recipe->units.front().has_variables;
    const auto has = [&](unsigned features) { return own.empty() || (own.front().constant & features) != 0; };
    const bool has_log = is_general || (has(atomics) && has(orders));
    const bool is_plain = !has_log && !has(sub_groups | narrow_scopes);

    const Extent extent(launch);
    const std::uint64_t last_local = last_code(launch, true);
    const std::uint64_t last_global = last_code(launch, false);
    if (width_of(std::max(last_local, last_global)) > __CLARION_RIVAL_CODE_BITS)
        throw instrumented::Uncheckable("its program has over 262,143 accesses");
    const auto compact = compact_layout(width_of(last_global), extent.item_bits, has(global_barriers));
    Layout layout{
        .request = {.are_global_compact = is_plain && compact && limits.has_long_atomics,
                    .are_local_compact = is_plain && last_local <= __CLARION_LAST_LOCAL_CODE &&
                                         (last_local == 0 || extent.group_size < __CLARION_RANK_OF_COPY)},
        .compact = compact.value_or(CompactLayout{}),
        .wide = wide_layout(width_of(std::max(last_local, last_global)), extent.item_bits,
                            has(local_barriers | global_barriers), has(sub_groups), has_log)};
    if (!has_log) return layout;
    constexpr std::uint64_t entry_size = sizeof(__clarion_event) + sizeof(__clarion_suspect);
    layout.log_capacity = static_cast<uint>(std::min(most_log_entries, limits.shadow_room / 4 / entry_size));
    layout.request.log_size = instrumented::log_head_size + layout.log_capacity * entry_size;
    return layout;
}

const rewrite::Site* site_coded(const Launch& launch, std::uint64_t code, bool is_local) {
    if (launch.recipe->separately_compiled) return instrumented::site_in(*launch.recipe, code - 1);
    const auto codes = noted(launch, noted_codes(is_local));
    const auto found = std::ranges::find(codes, static_cast<std::int64_t>(code), &rewrite::Site::constant);
    return found != codes.end() ? &*found : nullptr;
}

}  // namespace clarion::checks::races
