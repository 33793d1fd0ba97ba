#pragma once

// Lays out one launch's shadow memory, as device/shadow_layout.h describes it.

#include "instrumented/launch.hpp"

namespace clarion::instrumented {

struct ShadowRequest {
    std::uint64_t cell_size = 0;  ///< 0 for no cells.
    bool has_local_maps = false;
    std::vector<bool> has_map;  ///< For each argument.
    rewrite::Aliasing aliasing;

    std::uint64_t room = 0;  ///< In bytes.
    std::uint64_t compute_units = 0;
    bool is_cpu = false;
    std::uint64_t most_groups = 1;
};

struct ShadowPlan {
    ShadowHead head{};
    std::vector<ShadowView> views;
    std::uint64_t size = 0;

    /// The arguments whose cells found no room, with the bytes that they would take.
    std::vector<std::pair<std::size_t, std::uint64_t>> left_out;
};

ShadowPlan plan_shadow(const Launch& launch, const ShadowRequest& request);

}  // namespace clarion::instrumented
