#pragma once

// Lays out one launch's shadow memory, in one buffer: the head, the views, the slots' owners, the cells of
// its buffers, a record for each group, and the slots. shadow.cl has the same layout. Places count bytes.

#include "instrumented/launched.hpp"

namespace clarion::check {

/// Where an object's shadows lie. Those of local memory count from a slot's start.
struct ShadowView {
    enum Flags : std::uint32_t { is_local = 1, has_cells = 2, has_map = 4 };

    std::uint64_t cells = 0;
    std::uint64_t map = 0;   ///< A buffer's counts from the start of the map that comes with its argument.
    std::uint64_t size = 0;  ///< Of the object.
    std::uint32_t granule_bits = 0;
    std::uint32_t flags = 0;
};

struct ShadowHead {
    std::uint64_t with_cells =
        0;  ///< A bit for each view that has them; the last stands for all further views.
    std::uint64_t with_maps = 0;
    std::uint64_t groups = 0;
    std::uint64_t owners = 0;
    std::uint64_t slots = 0;
    std::uint64_t slot_size = 0;
    std::uint32_t slot_count = 0;
    std::uint32_t slot_step = 0;  ///< Times a group's number: the first slot that it tries.
    std::uint32_t arguments = 0;  ///< Their views come first, and then those of the program's variables.
    std::uint32_t views = 0;
};

struct ShadowRoom {
    std::uint64_t bytes = 0;
    std::uint64_t compute_units = 0;
    bool is_cpu = false;
    std::uint64_t most_groups = 0;  ///< Of the launch.
};

struct ShadowPlan {
    ShadowHead head;
    std::vector<ShadowView> views;
    std::uint64_t size = 0;

    /// The arguments whose cells found no room, with the bytes that they would take.
    std::vector<std::pair<std::size_t, std::uint64_t>> left_out;
};

/// The most that any of the recipe's units takes.
Liberties liberties_of(const Recipe& recipe);

/// `with_maps` says of each argument whether its buffer has a map.
ShadowPlan plan_shadow(const Launched& launch, const std::vector<bool>& with_maps, const ShadowRoom& room);

}  // namespace clarion::check
