#pragma once

// What a plug-in with Need::shadow can ask for. One plug-in can have the cells, and one the maps.

#include "instrumented/launch.hpp"

namespace clarion::instrumented {

constexpr std::uint64_t compact_cell_size = 8;
constexpr std::uint64_t wide_cell_size = 24;
constexpr std::uint64_t bytes_per_map_byte = 2;  ///< Of a buffer. Sub-buffers start on whole words of it.

/// Each granule of local memory, and of the buffers that a launch may write, has a cell that starts empty.
/// The device code learns the outcome from __CLARION_COMPACT_CELLS and __CLARION_USES_SLOTS.
struct CellRequest {
    bool are_global_compact = false;
    bool are_local_compact = false;  ///< Granted where they fit into local memory.
    std::uint64_t log_size = 0;      ///< Of memory at the start of `shadow`, whose head is zeroed.
};

constexpr std::uint64_t log_head_size = 128;

struct Setup;

struct ShadowUse {
    CellRequest (*cells_for)(const Launch& launch) = nullptr;
    /// For a launch that had a log, and has ended.
    void (*read_log)(Launch& launch, cl_mem log) = nullptr;
    /// OpenCL C that defines __CLARION_ITEM_MEMBERS.
    std::string_view item_members;

    /// Gives an argument's map, or null. Local memory gets a zeroed byte for each granule.
    Owned<cl_mem> (*map_for)(Launch& launch, Setup& setup, std::size_t position) = nullptr;
};

struct DeviceLimits {
    std::uint64_t shadow_room = 0;  ///< For one launch. The rest of the memory stays the program's.
    std::uint64_t local_memory = 0;
    std::uint64_t largest_group = 0;
    std::uint64_t compute_units = 0;
    bool is_cpu = false;
    bool has_long_atomics = false;
};

const DeviceLimits& limits_of(const Launch& launch);

/// Where the driver chooses the groups, each work-item may be one.
std::uint64_t most_groups(const Launch& launch);

}  // namespace clarion::instrumented
