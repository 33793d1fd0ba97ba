// What the CPU-shaped kernels share. A work-item walks down a tile of the image, a vector of samples at a
// time. It sums each column's window into a line of scratch memory that stays in its core's cache, extends
// that line by the border, and takes the windows along it.
//
// Each kilobyte of their code takes PoCL 20 ms to compile, and a first blur waits for that. So only the
// innermost loops know the type of a sum, and few are unrolled.

#include "blur_cpu_macros.cl"

// CpuTiling and ChunkTable in plan.hpp, which says what each member means.
typedef struct {
    int top;
    int bottom;
    int skipped;
    int band_height;
    int tile_width;
    int tiles;
    int line_length;
} Tiling;

typedef struct {
    int first;
    int chunk_height;
    int chunks;
    int stride;
} Table;

// The input, with the totals of its chunks of rows.
typedef struct {
    global const SAMPLE* samples;
    ulong stride;
    Axis y;
    global uchar* totals;
    Table table;
    Gaps gaps;
    int sum_bytes;
} Source;

// Null where the border shows nothing.
typedef global const SAMPLE* Row;

APART Row row_at(const Source* source, int position) {
    return is_empty(source->y, position) ? 0
                                         : source->samples + pixel_at(source->y, position) * source->stride;
}

// Columns of samples, and a place among them. With a border that wraps they may go on at the row's start.
// As ints, the members would be packed two to a register.
typedef struct {
    long in_row;
    long in_sums;
    long ahead;  // Up to the last column or the row's end.
    long wrapped;
} Columns;

INLINE Columns next_vector(Columns at) {
    const Columns next = {at.in_row + LANES, at.in_sums + LANES, at.ahead - LANES, at.wrapped};
    const Columns wrapped = {0, at.in_sums + at.ahead, at.wrapped, 0};
    return LIKELY(next.ahead > 0) ? next : wrapped;
}

typedef union {
    Samples all;
    SAMPLE each[LANES];
} SampleLanes;

// These two read a missing sample as 0.
INLINE Samples load_all(Gaps gaps, Row row, long first) {
    const Samples samples = SAMPLES_AT(row + first);
    return GAPS ? select(samples, (Samples)0, MISSING_AT(gaps, row + first)) : samples;
}

// With zeros past `count` samples, and for a null row.
SELDOM Samples load_some(const Gaps* gaps, Row row, long first, long count) {
    if (row && count >= LANES) return load_all(*gaps, row, first);
    SampleLanes lanes = {(Samples)0};
#pragma unroll 1
    for (int lane = 0; row && lane < count; ++lane)
        lanes.each[lane] = is_missing(*gaps, row + first + lane) ? 0 : row[first + lane];
    return lanes.all;
}

// `bytes` is a multiple of 16.
APART void clear(global void* memory, size_t bytes) {
#pragma unroll 1
    for (size_t i = 0; i < bytes; i += 16) AT(uchar16, (global uchar*)memory + i) = 0;
}

// These two add the rows from `position` to `end`, or a row of the table.
SELDOM void add_input_rows(global void* sums, const Source* source, const Columns* columns, int position,
                           int end);
SELDOM void add_totals(global void* sums, const Source* source, const Columns* columns,
                       global const void* totals);

INLINE global uchar* chunk_totals(const Source* source, size_t chunk) {
    return source->totals + chunk * source->table.stride * source->sum_bytes;
}

// Adds any number of rows, taking whole chunks of them from the table.
ONCE void add_rows(global void* sums, const Source* source, const Columns* columns, int position, int end) {
    const Table* table = &source->table;
#pragma unroll 1
    while (position < end) {
        const int chunk = (position - table->first + table->chunk_height - 1) / table->chunk_height;
        const int chunk_start = table->first + chunk * table->chunk_height;
        const bool tabled = table->chunks != 0 && chunk_start + table->chunk_height <= end;
        add_input_rows(sums, source, columns, position, tabled ? chunk_start : end);
        if (!tabled) return;
        add_totals(sums, source, columns, chunk_totals(source, chunk));
        position = chunk_start + table->chunk_height;
    }
}

// Starts a line of zeros with what every window of a folded axis holds besides, over `edge_repeats`. The rows
// between the edges repeat as often as those, twice as often, or not at all.
ONCE void add_repeated_rows(global void* sums, const Source* source, const Columns* columns) {
    const Axis* y = &source->y;
    add_rows(sums, source, columns, 0, 1);
#pragma unroll 1
    for (int repeats = 0; repeats < y->inner_repeats; repeats += y->edge_repeats)
        add_rows(sums, source, columns, 1, y->size - 1);
    add_rows(sums, source, columns, max(y->size - 1, 1), y->size);
}

// Fills the table: a work-item totals `slice` columns of one chunk. Its rows end in a vector of zeros.
INLINE void total_chunk(const Source* source, int row_length, int slice, int chunk, int left) {
    const Table* table = &source->table;
    const Columns columns = {left, 0, min(slice, row_length - left), 0};
    global uchar* sums = chunk_totals(source, chunk) + left * (size_t)source->sum_bytes;
    clear(sums, (left + slice < row_length ? slice : table->stride - left) * source->sum_bytes);
    const int top = table->first + chunk * table->chunk_height;
    add_input_rows(sums, source, &columns, top, top + table->chunk_height);
}

// A rectangle of the result. Its line runs from a radius before its first pixel to a radius after its last.
typedef struct {
    int top;
    int bottom;
    int left;
    int width;
    int before;  // How many pixels at each end of the line extend_line() makes.
    int after;
    Columns columns;  // The rest, which are summed.
} Tile;

ONCE Tile tile_at(Tiling tiling, Axis x, int number) {
    const int across = (x.size - 1) / tiling.tile_width + 1;
    Tile tile;
    tile.top = tiling.top - tiling.skipped + number / across * tiling.band_height;
    tile.bottom = min(tile.top + tiling.band_height, tiling.bottom);
    tile.left = number % across * tiling.tile_width;
    tile.width = min(tiling.tile_width, x.size - tile.left);

    const bool needs_far_end = wraps(x) && across > 1;
    tile.before = needs_far_end ? 0 : max(x.radius - tile.left, 0);
    tile.after = needs_far_end ? 0 : max(tile.left + tile.width + x.radius - x.size, 0);
    const int first = pixel_at(x, tile.left - x.radius + tile.before);
    const int count = tile.width + 2 * x.radius - tile.before - tile.after;
    const int unwrapped = min(count, x.size - first);
    const Columns columns = {first * CHANNELS, 0, unwrapped * CHANNELS, (count - unwrapped) * CHANNELS};
    tile.columns = columns;
    return tile;
}

// Where a tile's row has whole vectors of 16 windows that no border shrinks: their first sample and their
// end.
INLINE int2 whole_windows(Axis x, Tile tile) {
    const int length = tile.width * CHANNELS;
    const int start = x.shrinks ? min((tile.before * CHANNELS + 15) / 16 * 16, length) : 0;
    const int end = length - (x.shrinks ? tile.after * CHANNELS : 0);
    return (int2)(start, max(end / 16 * 16, start));
}

// CpuBlurJob in launch.cpp.
typedef struct {
    ulong input_first;
    ulong input_stride;
    ulong output_first;
    ulong output_stride;
    ulong scratch_bytes;  // These two are a work-item's.
    ulong count_bytes;
    Axis x;
    Axis y;
    Tiling tiling;
    Table table;
    int sum_bytes;
    int block_runs;
    int first_run;
    int round_to_nearest;
    int slice;  // If not 0, the launch fills the table, so many columns of a chunk to a work-item.
} Job;

// `output` is the result's first sample.
APART void blur_tile(const Job* job, const Source* source, int number, global SAMPLE* output,
                     global uchar* scratch, global uchar* counts);

// PoCL compiles a kernel's own body three times.
ONCE void run_item(const Job* job, const Gaps* gaps, global SAMPLE* output, global uchar* totals,
                   global uchar* scratch, global uchar* counts, size_t item, size_t items) {
    const Source source = {
        gaps->input + job->input_first, job->input_stride, job->y, totals, job->table, *gaps, job->sum_bytes};
    if (job->slice != 0) {
        const uint chunks = job->table.chunks;
        total_chunk(&source, job->x.size * CHANNELS, job->slice, item % chunks, item / chunks * job->slice);
        return;
    }
#pragma unroll 1
    for (int number = item; number < job->tiling.tiles; number += items) {
        blur_tile(job, &source, number, output + job->output_first, scratch + item * job->scratch_bytes,
                  counts + item * job->count_bytes);
    }
}

// A launch either fills the table or makes the tiles. As two kernels, the first tall window would wait for
// PoCL to compile the other.
kernel void blur_cpu(Job job, global const SAMPLE* input, global const uchar* mask, SAMPLE nodata,
                     SAMPLE substitute, global SAMPLE* output, global uchar* totals, global uchar* scratch,
                     global uchar* counts) {
    const Gaps gaps = {input, mask, nodata, substitute};
    run_item(&job, &gaps, output, totals, scratch, counts, get_global_id(0), get_global_size(0));
}
