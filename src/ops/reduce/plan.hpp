#pragma once

// How a reduction is cut up. Any array is seen as *slabs*, each a matrix whose *rows* are merged into one, so
// that each *column* gives a result. Summing a vector is one slab of one column; summing each row of a matrix
// is a slab of one column for each.
//
// A *pass* cuts the rows into *parts*, and leaves a state for each part of each column, which the next pass
// takes as its rows. A group takes a *tile*: one part of some columns of some slabs. It deals the rows out to
// *lanes* in turn, and merges those at the end. No group waits for another, and the order of all merges
// depends only on the sizes and the device.

#include <cstddef>
#include <cstdint>

namespace clarion::detail {

struct ReduceExtents {
    std::uint64_t slabs = 1;
    std::uint64_t length = 0;  ///< The rows of a slab.
    std::uint64_t inner = 1;   ///< Its columns.

    [[nodiscard]] std::size_t elements() const { return slabs * length * inner; }
    [[nodiscard]] std::size_t results() const { return slabs * inner; }
};

/// What a kernel and its device ask of a plan.
struct ReduceLimits {
    bool is_for_cpu;
    std::size_t block;          ///< The values that a lane loads at once.
    std::size_t states;         ///< Lanes times columns times, on a GPU, slabs that a group has room for.
    std::size_t wanted_groups;  ///< Enough to keep the device busy to the end.
    std::size_t least_tile;     ///< The elements that are worth another group.
};

/// The kernels' Pass.
struct ReducePass {
    enum class Source : std::uint32_t { expression, stand_in, partials };

    ReduceExtents extents;
    std::uint64_t part_length = 0;
    std::int64_t origin = 0;          ///< The expression's `i` at the first element.
    std::int64_t first_position = 0;  ///< Of the first row, along the whole axis.
    std::uint32_t parts = 1;
    std::uint32_t column_blocks = 1;
    std::uint32_t columns = 1;  ///< Of a tile.
    std::uint32_t lanes = 1;
    std::uint32_t slabs_per_group = 1;
    Source source = Source::expression;
    std::uint32_t next_lanes = 0;  ///< Those of the next pass, where this one's last group makes it.
    std::uint32_t padding = 0;

    [[nodiscard]] std::size_t groups() const;
};

/// For extents that give at least one result.
ReducePass plan_pass(const ReduceExtents& extents, ReducePass::Source source, const ReduceLimits& limits);

}  // namespace clarion::detail
