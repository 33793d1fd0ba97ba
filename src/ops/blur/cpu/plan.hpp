#pragma once

// How the CPU-shaped kernels cut up a job. Nothing here touches a device.

#include <clarion/device.hpp>

#include "ops/blur/job.hpp"

namespace clarion::detail {

/// The result in bands of rows, each cut into tiles: `Tiling` in blur_cpu.cl.
struct CpuTiling {
    int top;
    int bottom;
    int skipped;  ///< The first band starts this many rows early, at the start of a run of floats.
    int band_height;
    int tile_width;
    int tiles;
    int line_length;  ///< In samples: a tile's width and two radii, and two vectors of room.
};

/// Column totals of chunks of rows, which let a band start a tall window without reading all of it:
/// `Table` in blur_cpu.cl.
struct ChunkTable {
    int first;  ///< Where on the axis the first chunk starts.
    int chunk_height;
    int chunks;  ///< 0 where the window is too short to need them.
    int stride;

    [[nodiscard]] std::size_t size() const { return std::size_t{1} * chunks * stride; }
};

struct CpuBlurPlan {
    int sum_bytes;
    int lanes;
    CpuTiling tiling;
    ChunkTable table;
    int block_runs;  ///< For floats: the runs of rows in a block,
    int first_run;   ///< and which of them the first band starts with.
    int workers;
    std::size_t scratch_per_worker;  ///< In sums.
    std::size_t counts_per_worker;

    /// Of a count of missing samples.
    [[nodiscard]] int count_bytes() const { return sum_bytes / 2; }
};

/// The narrowest sums that any job on such samples takes.
int least_sum_bytes(const BlurJob& job);

CpuBlurPlan plan_cpu_blur(const Device& device, const BlurJob& job);

/// False where the job is left to blur_wide.cl.
bool is_runnable(const CpuBlurPlan& plan, const Device& device, const BlurJob& job);

}  // namespace clarion::detail
