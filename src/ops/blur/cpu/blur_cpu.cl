// What the CPU-shaped kernels share. A work-item walks down a tile of the image, a vector of samples at a
// time. It sums each column's window into a line of scratch memory that stays in its core's cache, extends
// that line by the border, and takes the windows along it.
//
// PRODUCT  for integers, a type that holds a sample times its alpha
// COUNT    a type that holds a window's area

// CpuTiling and ChunkTable in cpu_plan.hpp, which says what each member means.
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
    global const SUM* totals;
    Table table;
    Gaps gaps;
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
    return GAPS ? select(samples, (Samples)0, missing_at(gaps, row, first)) : samples;
}

APART Samples load_some(const Gaps* gaps, Row row, long first, int count) {
    SampleLanes lanes = {(Samples)0};
#pragma unroll 1
    for (int lane = 0; row && lane < count; ++lane)
        lanes.each[lane] = is_missing(*gaps, row + first + lane) ? 0 : row[first + lane];
    return lanes.all;
}

// Doubles are summed at this scale, at which no window overflows.
#define SCALE_DOWN 0x1p-44

// What samples add to their windows.
INLINE Sums terms_of(Samples samples) {
#if SAMPLE_BITS == 64
    const Sums sums = samples * SCALE_DOWN;
#else
    const Sums sums = CONVERT(SUM, samples);
#endif
    if (!WEIGHTED) return sums;
    const Samples weights = IS_ALPHA(SAMPLE) ? (Samples)1 : ALPHAS(samples);
#if FLOATS
    return (CONVERT(SUM, weights) == 0 ? 0 : sums) * CONVERT(SUM, weights);
#else
    return CONVERT(SUM, CONVERT(PRODUCT, samples) * CONVERT(PRODUCT, weights));
#endif
}

// A vector of columns from each of up to eight rows, with zeros past the last column. The loops have a fixed
// length because they are unrolled before the function is inlined.
INLINE void load_rows(Samples* samples, const Source* source, const Row* rows, int count, Columns at) {
    if (LIKELY(at.ahead >= LANES)) {
#pragma unroll
        for (int j = 0; j < 8; ++j)
            if (j < count)
                samples[j] = LIKELY(rows[j] != 0) ? load_all(source->gaps, rows[j], at.in_row) : (Samples)0;
    } else {
#pragma unroll
        for (int j = 0; j < 8; ++j)
            if (j < count) samples[j] = load_some(&source->gaps, rows[j], at.in_row, at.ahead);
    }
}

// `sums` is `before` plus so many times the rows from `position` to `end`, or the first four of them.
APART void add_four_rows(global SUM* sums, global const SUM* before, const Source* restrict source,
                         Columns columns, int position, int end, SUM times) {
    Row rows[4];
#pragma unroll
    for (int j = 0; j < 4; ++j) rows[j] = position + j < end ? row_at(source, position + j) : 0;
    for (Columns at = columns; at.ahead > 0; at = next_vector(at)) {
        Samples samples[4];
        load_rows(samples, source, rows, 4, at);
        Sums total =
            terms_of(samples[0]) + terms_of(samples[1]) + terms_of(samples[2]) + terms_of(samples[3]);
        if (!LIKELY(times == 1)) total *= times;
        SUMS_AT(sums + at.in_sums) = SUMS_AT(before + at.in_sums) + total;
    }
}

// Adds any number of rows, taking whole chunks of them from the table.
APART void add_rows(global SUM* sums, const Source* source, Columns columns, int position, int end,
                    SUM times) {
    const Table table = source->table;
    while (position < end) {
        const int chunk = (position - table.first + table.chunk_height - 1) / table.chunk_height;
        const int chunk_start = table.first + chunk * table.chunk_height;
        const bool tabled = table.chunks != 0 && chunk_start + table.chunk_height <= end;
        for (const int stop = tabled ? chunk_start : end; position < stop; position += 4)
            add_four_rows(sums, sums, source, columns, position, stop, times);
        if (!tabled) return;
        global const SUM* totals = source->totals + (size_t)chunk * table.stride;
        for (Columns at = columns; at.ahead > 0; at = next_vector(at))
            SUMS_AT(sums + at.in_sums) += SUMS_AT(totals + at.in_row) * times;
        position = chunk_start + table.chunk_height;
    }
}

// Adds what every window of a folded axis holds besides.
APART void add_repeated_rows(global SUM* sums, const Source* source, Columns columns) {
    const Axis y = source->y;
    if (y.edge_repeats == 0) return;
    add_rows(sums, source, columns, 0, 1, y.edge_repeats);
    if (y.inner_repeats != 0) add_rows(sums, source, columns, 1, y.size - 1, y.inner_repeats);
    if (y.size > 1) add_rows(sums, source, columns, y.size - 1, y.size, y.edge_repeats);
}

// Fills the table: a work-item totals `slice` columns of one chunk. Its rows end in a vector of zeros.
kernel void blur_total_chunks(global const SAMPLE* input, ulong first, ulong stride, global const uchar* mask,
                              SAMPLE nodata, SAMPLE substitute, Axis y, int row_length, int slice,
                              Table table, global void* totals) {
    const Source source = {input + first, stride, y, totals, table, {input, mask, nodata, substitute}};
    const int left = get_global_id(1) * slice;
    const Columns columns = {left, 0, min(slice, row_length - left), 0};
    global SUM* sums = (global SUM*)totals + get_global_id(0) * table.stride + left;
    clear(sums, left + slice < row_length ? slice : table.stride - left);
    const int top = table.first + (int)get_global_id(0) * table.chunk_height;
    for (int position = top; position < top + table.chunk_height; position += 4)
        add_four_rows(sums, sums, &source, columns, position, position + 4, 1);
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

APART Tile tile_at(Tiling tiling, Axis x, int number) {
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

// How many columns are averaged for the 16 samples from `i` on, in a row whose first pixel is `left`.
INLINE int16 widths_averaged(Axis x, int left, int i) {
    const int16 pixels = min(left + (i + LANE_NUMBERS_16) / CHANNELS, x.size - 1);
    return x.shrinks ? 1 + min(pixels, x.radius) + min(x.size - 1 - pixels, x.radius) : (int16)x.length;
}

// The samples that the steps after sum_windows() will read and write.
typedef struct {
    Row entering;
    Row leaving;
    Row output;
} Upcoming;

// A work-item's scratch memory for counting: a vector of zeros, a line, and as much for its windows.
INLINE global COUNT* own_counts(global COUNT* counts, Tiling tiling) {
    return counts + (GAPS ? get_global_id(0) * (16 + 2 * tiling.line_length) : 0);
}

// In blur_cpu_gaps.cl. A tile's rows are given in turn, with a null output for one that is not wanted.
#if FLOATS
typedef SAMPLE WindowSum;
#else
typedef SUM WindowSum;
#endif
#if GAPS
APART void start_counting(global COUNT* counts, int line_length, const Source* source, Tile tile);
APART void store_present_means(global SAMPLE* output, global const WindowSum* windows, global COUNT* counts,
                               int line_length, const Source* source, Axis x, Tile tile, int row,
                               int round_to_nearest);
#endif
