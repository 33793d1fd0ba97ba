#include "ops/reduce/plan.hpp"

#include <algorithm>
#include <bit>

#include "ops/common/rounding.hpp"

namespace clarion::detail {

namespace {

/// What a floating sum has rounded off is itself summed plainly. Over n merges in a row that loses (n u)^2 /
/// 2 of the magnitudes, where u is 2^-24 for a float; so this many lose u / 2.
constexpr std::uint64_t most_merges_in_lane = 4096;

/// Kernels divide by these counts, which is far quicker with 32 bits.
std::uint32_t narrow(std::uint64_t count) {
    return static_cast<std::uint32_t>(count);
}

/// Cuts the columns into blocks of about one size.
void cut_columns(ReducePass& pass, std::uint64_t most) {
    const std::uint64_t inner = pass.extents.inner;
    pass.columns = narrow(std::min({round_up(divide_up(inner, divide_up(inner, most)), 16), most, inner}));
    pass.column_blocks = narrow(divide_up(inner, pass.columns));
}

void shape_for_gpu(ReducePass& pass, const ReduceLimits& limits) {
    const auto [slabs, length, inner] = pass.extents;
    // Merging lanes takes barriers, so each should have 16 rows. It has fewer where neighbours would not
    // share a sector, or the device would be idle.
    const std::uint64_t needed = std::max(8 / inner, limits.wanted_groups * limits.states / (slabs * inner));
    const std::uint64_t wanted =
        std::bit_floor(std::max({length / 16, std::min(length / 4, needed), std::uint64_t{1}}));
    cut_columns(pass,
                std::min<std::uint64_t>(limits.states, std::max<std::uint64_t>(64, limits.states / wanted)));
    pass.lanes = narrow(std::min<std::uint64_t>(wanted, limits.states / pass.columns));
    pass.slabs_per_group = narrow(limits.states / pass.columns / pass.lanes);
}

void shape_for_cpu(ReducePass& pass, const ReduceLimits& limits) {
    const auto [slabs, length, inner] = pass.extents;
    cut_columns(pass, limits.states);
    // Many lanes take longer to merge, but make a block's loads long streams, which memory serves best. A
    // short block means several arrays, whose streams would be too many for the cache's ways.
    const std::uint64_t size = length * inner;
    std::uint64_t states = size >= 512 ? 32 : size >= 32 ? 8 : 1;
    if (size >= 32 * limits.states && (inner > 1 || limits.block >= 8)) states = limits.states;
    if (pass.source != ReducePass::Source::partials)
        pass.lanes = narrow(std::max<std::uint64_t>(1, states / inner));
    const std::uint64_t worthwhile = limits.least_tile / std::max<std::uint64_t>(1, length * pass.columns);
    pass.slabs_per_group = narrow(
        std::clamp<std::uint64_t>(std::max(worthwhile, slabs * pass.column_blocks / limits.wanted_groups), 1,
                                  std::min<std::uint64_t>(slabs, 1U << 20U)));
}

}  // namespace

std::size_t ReducePass::groups() const {
    return divide_up(extents.slabs, slabs_per_group) * column_blocks * parts;
}

ReducePass plan_pass(const ReduceExtents& extents, ReducePass::Source source, const ReduceLimits& limits) {
    ReducePass pass{.extents = extents, .source = source};
    (limits.is_for_cpu ? shape_for_cpu : shape_for_gpu)(pass, limits);

    const std::uint64_t step = std::uint64_t{pass.lanes} * limits.block;
    // At least four blocks, so that the next pass has little to do.
    const std::uint64_t shortest = std::max<std::uint64_t>(4 * step, limits.least_tile / pass.columns);
    const std::uint64_t longest =
        most_merges_in_lane * (source == ReducePass::Source::partials ? pass.lanes : step);
    const std::uint64_t wanted =
        std::min<std::uint64_t>(limits.wanted_groups / pass.groups(), extents.length / shortest);
    pass.part_length = std::clamp(
        round_up(divide_up(extents.length, std::max<std::uint64_t>(1, wanted)), step), step, longest);
    pass.parts = narrow(std::max<std::uint64_t>(1, divide_up(extents.length, pass.part_length)));
    return pass;
}

}  // namespace clarion::detail
