// The CPU-shaped mean filter of integers. One program takes every radius, in the narrowest sums that hold.
//
// LEAST_SUM_BYTES  2, 4 or 8: the narrowest sums
// MOST_SUM_BYTES   8, or the same
// LEAST_SUM        their type
// LEAST_COUNT      the type of half their size

#include "blur_cpu.cl"
#include "blur_cpu_border.cl"

// Counts are summed as the next narrower sums are.
#if GAPS
#define SUM LEAST_COUNT
#include "blur_cpu_slide.cl"
#undef SUM
#endif

#if LEAST_SUM_BYTES <= 2
#define SUM ushort
#define SUM_BITS 16
#define COUNT uchar
#include "blur_cpu_sums.cl"
#endif

#if LEAST_SUM_BYTES <= 4 && MOST_SUM_BYTES >= 4
#define SUM uint
#define SUM_BITS 32
#define COUNT ushort
#include "blur_cpu_sums.cl"
#endif

#if MOST_SUM_BYTES == 8
#define SUM ulong
#define SUM_BITS 64
#define COUNT uint
#include "blur_cpu_sums.cl"
#endif

// Calls the function for sums of this size.
#if LEAST_SUM_BYTES == MOST_SUM_BYTES
#define IN_SUMS_OF(bytes, name, arguments) JOIN(name##_, LEAST_SUM) arguments
#elif LEAST_SUM_BYTES == 2
#define IN_SUMS_OF(bytes, name, arguments) \
    (bytes == 2 ? name##_ushort arguments : bytes == 4 ? name##_uint arguments : name##_ulong arguments)
#else
#define IN_SUMS_OF(bytes, name, arguments) (bytes == 4 ? name##_uint arguments : name##_ulong arguments)
#endif

INLINE void slide_columns(global void* sums, const Source* source, const Columns* columns, Row entering,
                          Row leaving, Row upcoming) {
    IN_SUMS_OF(source->sum_bytes, slide_columns, (sums, source, columns, entering, leaving, upcoming));
}

SELDOM void add_input_rows(global void* sums, const Source* source, const Columns* columns, int position,
                           int end) {
#pragma unroll 1
    for (; position < end; ++position) slide_columns(sums, source, columns, row_at(source, position), 0, 0);
}

SELDOM void add_totals(global void* sums, const Source* source, const Columns* columns,
                       global const void* totals) {
    IN_SUMS_OF(source->sum_bytes, add_totals, (sums, columns, totals));
}

APART ulong sum_at(global const uchar* sums, long i, int bytes) {
    sums += i * bytes;
    return bytes == 2   ? *(global const ushort*)sums
           : bytes == 4 ? *(global const uint*)sums
                        : *(global const ulong*)sums;
}

ONCE void multiply_sums(global uchar* sums, long count, int bytes, ulong times) {
#pragma unroll 1
    for (long i = 0; i < count; ++i) {
        const ulong product = sum_at(sums, i, bytes) * times;
        if (bytes == 2) ((global ushort*)sums)[i] = product;
        if (bytes == 4) ((global uint*)sums)[i] = product;
        if (bytes == 8) ((global ulong*)sums)[i] = product;
    }
}

// Samples `i` to `end` of a tile's row, one by one. Each window may have its own area.
APART void divide_each(const Job* job, global SAMPLE* output, global const uchar* windows, int i, int end,
                       int left, ulong height) {
#pragma unroll 1
    for (; i < end; ++i) {
        const ulong area = pixels_averaged(job->x, left + (uint)i / CHANNELS) * height;
        const bool weighed = WEIGHTED && (uint)i % CHANNELS != ALPHA;
        const ulong divisor = weighed ? sum_at(windows, i | ALPHA, job->sum_bytes) : area;
        // A signed sum has wrapped round in its own size.
        const ulong sum =
            (sum_at(windows, i, job->sum_bytes) + area * BIAS) & ULONG_MAX >> (64 - 8 * job->sum_bytes);
        output[i] = divide(sum - area * BIAS, divisor, job->round_to_nearest);
    }
}

// `height` is how many rows the windows average.
INLINE void divide_row(const Job* job, global SAMPLE* output, global const uchar* windows, const Tile* tile,
                       ulong height, Row upcoming) {
    int2 whole = whole_windows(job->x, *tile);
    if (!IN_SUMS_OF(job->sum_bytes, divide_alike,
                    (output + whole.x, windows + (long)whole.x * job->sum_bytes, whole.y - whole.x,
                     job->x.length * height, job->round_to_nearest, upcoming)))
        whole.y = whole.x;
    divide_each(job, output, windows, 0, whole.x, tile->left, height);
    divide_each(job, output, windows, whole.y, tile->width * CHANNELS, tile->left, height);
}

// `scratch` is a vector of zeros, the line, and as much for its windows.
SELDOM void blur_tile(const Job* job, const Source* source, int number, global SAMPLE* output,
                      global uchar* scratch, global uchar* counts) {
    const Tile tile = tile_at(job->tiling, job->x, number);
    const Axis* y = &job->y;
    const long bytes = job->sum_bytes;
    global uchar* windows = scratch + (LANES + job->tiling.line_length) * bytes;
    // The columns start on a vector.
    global uchar* line = scratch + (LANES + (-tile.before * CHANNELS & (LANES - 1))) * bytes;
    global uchar* sums = line + tile.before * CHANNELS * bytes;
    clear(scratch, windows - scratch);
    if (y->edge_repeats != 0) {
        add_repeated_rows(sums, source, &tile.columns);
        multiply_sums(scratch, LANES + job->tiling.line_length, bytes, y->edge_repeats);
    }
    add_rows(sums, source, &tile.columns, tile.top - y->radius, tile.top + y->radius);
#if GAPS
    IN_SUMS_OF(bytes, start_counting, (job, source, &tile, counts));
#endif

    Row entering = row_at(source, tile.top + y->radius);
    Row leaving = 0;
#pragma unroll 1
    for (int row = tile.top; row < tile.bottom; ++row) {
        global SAMPLE* means = output + (row - job->tiling.top) * job->output_stride + tile.left * CHANNELS;
        slide_columns(sums, source, &tile.columns, entering, leaving, means);
        entering = row_at(source, row + y->radius + 1);
        leaving = row_at(source, row - y->radius);
        extend_line(line, &job->x, &tile, bytes);
        IN_SUMS_OF(bytes, sum_windows,
                   (windows, line, &job->x, tile.width * CHANNELS,
                    entering ? entering + tile.columns.in_row : means));
#if GAPS
        IN_SUMS_OF(bytes, store_present_means, (job, source, &tile, counts, means, windows, row));
#else
        divide_row(job, means, windows, &tile, pixels_averaged(*y, row),
                   leaving ? leaving + tile.columns.in_row : means);
#endif
    }
}
