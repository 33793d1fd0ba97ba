#pragma once

// Lays out one launch's shadow memory, as device/shadow_layout.h describes it.

#include "instrumented/shadow_use.hpp"

namespace clarion::instrumented {

/// What decides which build of the program a launch takes.
struct ShadowForm {
    std::uint64_t global_cell_size = 0;  ///< 0 for no cells.
    std::uint64_t local_cell_size = 0;
    std::uint64_t log_size = 0;
    bool has_local_maps = false;
    bool uses_slots = false;
};

/// `cells` is empty if no plug-in wants any.
ShadowForm choose_form(const Launch& launch, const std::optional<CellRequest>& cells, bool wants_maps);

struct ShadowPlan {
    __clarion_shadow_places places{};
    __clarion_shadow_outline outline{};
    std::vector<std::uint64_t> views;  ///< Of the arguments.
    std::uint64_t size = 0;            ///< Of `shadow`.
    std::uint64_t compact_cells = 0;   ///< In bytes.

    /// The arguments whose cells found no room, with the bytes that they would take.
    std::vector<std::pair<std::size_t, std::uint64_t>> left_out;
};

/// What __CLARION_LOCAL_VIEWS stands for in the launch's program.
const std::string& local_views_of(const Launch& launch);

/// `room` counts bytes.
ShadowPlan plan_shadow(const Launch& launch, const ShadowForm& form, std::uint64_t room);

}  // namespace clarion::instrumented
