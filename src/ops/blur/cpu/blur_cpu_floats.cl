// The CPU-shaped mean filter of floats. It sums in doubles and never subtracts, so a NaN, an infinity or a
// huge value reaches only the windows that hold it. Each axis is cut into blocks no longer than a window: a
// window is then the end of the block that it starts in, plus the terms after that block.
//
// Rows go in runs of four, which lie side by side in the line's vectors. Blocks are counted from the whole
// image's first row and column, so the order of a window's additions does not depend on its tile or strip.

#include "blur_cpu.cl"
#include "blur_cpu_border.cl"

#define SUM double
#define RUN 4

// In a line.
typedef struct {
    double4 channels[CHANNELS];
} Pixel;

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
    return (CONVERT(SUM, weights) == 0 ? 0 : sums) * CONVERT(SUM, weights);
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

// `sums` is `before` plus the rows from `position` to `end`, or the first four of them.
APART void add_four_rows(global SUM* sums, global const SUM* before, const Source* restrict source,
                         Columns columns, int position, int end) {
    Row rows[4];
#pragma unroll
    for (int j = 0; j < 4; ++j) rows[j] = position + j < end ? row_at(source, position + j) : 0;
    for (Columns at = columns; at.ahead > 0; at = next_vector(at)) {
        Samples samples[4];
        load_rows(samples, source, rows, 4, at);
        const Sums total =
            terms_of(samples[0]) + terms_of(samples[1]) + terms_of(samples[2]) + terms_of(samples[3]);
        SUMS_AT(sums + at.in_sums) = SUMS_AT(before + at.in_sums) + total;
    }
}

SELDOM void add_input_rows(global void* sums, const Source* source, const Columns* columns, int position,
                           int end) {
    for (; position < end; position += 4) add_four_rows(sums, sums, source, *columns, position, end);
}

SELDOM void add_totals(global void* sums, const Source* source, const Columns* columns,
                       global const void* totals) {
    for (Columns at = *columns; at.ahead > 0; at = next_vector(at))
        SUMS_AT((global SUM*)sums + at.in_sums) += SUMS_AT((global const SUM*)totals + at.in_row);
}

// Column sums of a block of rows.
typedef struct {
    global double* after;  // From the block's end to just before the current window's last row.
    global double* rests;
    size_t line_length;
    int runs;
} Block;

// The sums of the block's rows after this run's, and of the rows that a folded axis repeats.
INLINE global double* rest_after(Block block, int run) {
    return block.rests + run * block.line_length;
}

// Turns the run's four vectors of columns into a vector of rows for each column. PoCL makes better code of
// two steps than of one.
INLINE void store_turned(global double4* line, const Sums rows[RUN]) {
    const double8 upper = (double8)(rows[0], rows[1]);
    const double8 lower = (double8)(rows[2], rows[3]);
    const double8 even = (double8)(upper.s0426, lower.s0426);
    const double8 odd = (double8)(upper.s1537, lower.s1537);
    line[0] = even.s0145;
    line[1] = odd.s0145;
    line[2] = even.s2367;
    line[3] = odd.s2367;
}

// Sums the columns of the run whose first window starts at `position`. It moves `after_block` on.
APART void sum_run(global double4* line, const Source* restrict source, Columns columns, int position,
                   global const double* rest_of_block, global double* after_block) {
    Row rows[2 * RUN];  // Each window's first, then each one's last.
#pragma unroll
    for (int j = 0; j < RUN; ++j) {
        rows[j] = row_at(source, position + j);
        rows[RUN + j] = row_at(source, position + j + 2 * source->y.radius);
    }
    for (Columns at = columns; at.ahead > 0; at = next_vector(at)) {
        Samples samples[2 * RUN];
        load_rows(samples, source, rows, 2 * RUN, at);
        const Sums after = SUMS_AT(after_block + at.in_sums);
        Sums windows[RUN];
        Sums sum = SUMS_AT(rest_of_block + at.in_sums) + after;
#pragma unroll
        for (int j = RUN - 1; j >= 0; --j) {
            sum += terms_of(samples[j]);
            windows[j] = sum;
        }
        sum = terms_of(samples[RUN]);
        windows[0] += sum;
#pragma unroll
        for (int j = 1; j < RUN; ++j) {
            sum += terms_of(samples[RUN + j]);
            windows[j] += sum;
        }
        SUMS_AT(after_block + at.in_sums) = after + sum;
        store_turned(line + at.in_sums, windows);
    }
}

// The same for windows of one or three rows, which are shorter than a run.
APART void sum_short_run(global double4* line, const Source* restrict source, Columns columns, int position,
                         global const double* repeated) {
    const bool three = source->y.radius != 0;
    Row rows[RUN + 2];
#pragma unroll
    for (int j = 0; j < RUN + 2; ++j) rows[j] = three || j < RUN ? row_at(source, position + j) : 0;
    for (Columns at = columns; at.ahead > 0; at = next_vector(at)) {
        Samples samples[RUN + 2];
        load_rows(samples, source, rows, RUN + 2, at);
        Sums windows[RUN];
#pragma unroll
        for (int j = 0; j < RUN; ++j) windows[j] = SUMS_AT(repeated + at.in_sums) + terms_of(samples[j]);
        if (three) {
#pragma unroll
            for (int j = 0; j < RUN; ++j) windows[j] += terms_of(samples[j + 1]) + terms_of(samples[j + 2]);
        }
        store_turned(line + at.in_sums, windows);
    }
}

INLINE Pixel add_pixels(Pixel a, Pixel b) {
#pragma unroll
    for (int c = 0; c < CHANNELS; ++c) a.channels[c] += b.channels[c];
    return a;
}

// What every window of a folded axis holds besides.
INLINE Pixel sum_repeated_pixels(global const Pixel* row, Axis x) {
    Pixel sum = {{0}};
    for (int i = 0; x.edge_repeats != 0 && i < x.size; ++i) {
        if (repeats_of(x, i) == 0) continue;
        for (int c = 0; c < CHANNELS; ++c) sum.channels[c] += row[i].channels[c] * repeats_of(x, i);
    }
    return sum;
}

// From the mean of terms_of(). Rounding must not take the mean of finite values past the largest double.
#if SAMPLE_BITS == 64
#define UNSCALED(means) (isfinite(means) ? clamp((means) / SCALE_DOWN, -DBL_MAX, DBL_MAX) : (means))
#else
#define UNSCALED(means) (means)
#endif

// Where samples are missing, the windows are divided later. Until then this many times their sums, which a
// sample holds, stand for their means.
INLINE float unit_weight(uint area) {
    return SAMPLE_BITS == 64 ? 1 : as_float((127 - 33 + clz(area)) << 23);
}

// Sixteen means of windows in which samples are missing. `windows` is aligned to four.
INLINE JOIN(SAMPLE, 16)
    present_means_uint(global const SAMPLE* windows, uint16 present, uint area, int round_to_nearest) {
    global const Samples* parts = (global const Samples*)windows;
    const JOIN(SAMPLE, 16) sums = (JOIN(SAMPLE, 16))(parts[0], parts[1], parts[2], parts[3]);
    const JOIN(SAMPLE, 16) means =
        sums / (JOIN(convert_, JOIN(SAMPLE, 16))(convert_int16(present)) * unit_weight(area));
#if SAMPLE_BITS == 64
    return UNSCALED(means);
#else
    // Rounding must not take the mean of finite values past the largest float.
    return as_float16(as_int16(means) + ((fabs(means) == INFINITY) & (fabs(sums) != INFINITY)));
#endif
}

// Where a run's means go: first side by side as they lie in the line, then into their rows.
typedef struct {
    global Samples* means;
    global SAMPLE* rows[RUN];  // Null where a row is not wanted.
    double4 heights;           // How many rows each one's windows average.
    float unit_weight;
} Target;

// `share` is one over the area of a whole window, or its unit_weight().
INLINE void store_means(const Target* target, Axis x, Tile tile, long i, Pixel sums, double4 share) {
#if GAPS
#pragma unroll
    for (int c = 0; c < CHANNELS; ++c)
        target->means[i * CHANNELS + c] = CONVERT(SAMPLE, sums.channels[c] * share);
#else
    if (target->rows[i & 3]) FETCH_EARLY(target->rows[i & 3] + i * CHANNELS);
    if (!LIKELY(x.shrinks == 0)) share *= (double)x.length / pixels_averaged(x, tile.left + i);
    const double4 alpha = sums.channels[ALPHA];
    const double4 colour_share = 1 / alpha;
#pragma unroll
    for (int c = 0; c < CHANNELS; ++c) {
        double4 mean = sums.channels[c] * share;
        mean = UNSCALED(mean);
        if (WEIGHTED != 0 && c != ALPHA)
            mean = alpha == 0          ? 0
                   : SAMPLE_BITS == 64 ? sums.channels[c] / alpha
                                       : sums.channels[c] * colour_share;
        target->means[i * CHANNELS + c] = CONVERT(SAMPLE, mean);
    }
#endif
}

// Each block of the line is overwritten with the sums of its ends.
APART void average_line(const Target* restrict target, global Pixel* line, Axis x, Tile tile) {
    const long length = 2 * x.radius + 1;
    const Pixel repeated = sum_repeated_pixels(line + x.radius, x);
    const double4 share = GAPS ? (double4)target->unit_weight : 1 / (target->heights * x.length);
    if (length == 3) {
        for (long i = 0; i < tile.width; ++i) {
            const Pixel sums =
                add_pixels(add_pixels(repeated, line[i]), add_pixels(line[i + 1], line[i + 2]));
            store_means(target, x, tile, i, sums, share);
        }
        return;
    }
    for (long block = 0; block < tile.width; block += length) {
        Pixel rest_of_block = repeated;
        for (long i = block + length - 1; i >= block; --i)
            line[i] = rest_of_block = add_pixels(rest_of_block, line[i]);

        Pixel after_block = {{0}};
        const long end = min(block + length, (long)tile.width);
        for (long i = block;; ++i) {
            store_means(target, x, tile, i, add_pixels(line[i], after_block), share);
            if (i + 1 == end) break;
            after_block = add_pixels(after_block, line[i + length]);
        }
    }
}

// Turns the means back into rows.
APART void store_run(const Target* restrict target, long length) {
    typedef JOIN(SAMPLE, 8) Pair;
    global const Samples* means = target->means;
    long i = 0;
    for (; i + LANES <= length; i += LANES) {
        const Pair left = (Pair)(means[i], means[i + 1]);
        const Pair right = (Pair)(means[i + 2], means[i + 3]);
        const Pair upper = (Pair)(left.s0415, right.s0415);
        const Pair lower = (Pair)(left.s2637, right.s2637);
        const Samples turned[RUN] = {upper.s0145, upper.s2367, lower.s0145, lower.s2367};
#pragma unroll
        for (int j = 0; j < RUN; ++j)
            if (target->rows[j]) SAMPLES_AT(target->rows[j] + i) = turned[j];
    }
    for (; i < length; ++i) {
        for (int j = 0; j < RUN; ++j)
            if (target->rows[j]) target->rows[j][i] = ((global const SAMPLE*)(means + i))[j];
    }
}

// Readies the block whose first row is at `start` for sum_run(), from this run on. The earlier runs' rows
// are added as sum_run() would have added them.
INLINE void begin_block(Block block, const Source* source, Columns columns, int start, int run) {
    for (int later = block.runs - 1; later > run; --later) {
        add_four_rows(rest_after(block, later - 1), rest_after(block, later), source, columns,
                      start + later * RUN, INT_MAX);
    }
    const int last = start + 2 * source->y.radius;
    clear(block.after, block.line_length * sizeof(double));
    add_rows(block.after, source, &columns, start + block.runs * RUN, last);
    for (int earlier = 0; earlier < run; ++earlier)
        add_four_rows(block.after, block.after, source, columns, last + earlier * RUN, INT_MAX);
}

// Missing samples are counted as integers are summed.
#if GAPS
#undef SUM
#undef LANES
#define SUM uint
#define COUNT uint
#define LANES 16
#include "blur_cpu_slide.cl"
#undef SUM
#define SUM double
#include "blur_cpu_gaps.cl"
#endif

// `memory` holds, in units of the line's length: the line (4), its means (4), and a Block.
APART void blur_tile(const Job* job, const Source* source, int number, global SAMPLE* output,
                     global uchar* memory, global uchar* counts) {
    global double* scratch = (global double*)memory;
    const Tiling tiling = job->tiling;
    const Axis x = job->x;
    const Tile tile = tile_at(tiling, x, number);
    const int block_runs = job->block_runs;
    const Axis y = source->y;
    const size_t unit = tiling.line_length;
    global Pixel* line = (global Pixel*)scratch;
    global double4* sums = line[tile.before].channels;
    Target target;
    target.unit_weight = GAPS ? unit_weight(x.length * y.length) : 0;
    target.means = (global JOIN(SAMPLE, 4)*)(scratch + 4 * unit);
    const Block block = {scratch + 8 * unit, scratch + 9 * unit, unit, block_runs};
    global double* repeated = rest_after(block, block_runs - 1);
    clear(repeated, unit * sizeof(double));
    if (y.edge_repeats != 0) {
        add_repeated_rows(repeated, source, &tile.columns);
#pragma unroll 1
        for (size_t i = 0; i < unit; ++i) repeated[i] *= y.edge_repeats;
    }
#if GAPS
    clear(scratch, RUN * unit * sizeof(double));  // A row's last vector runs over.
    start_counting_double(job, source, &tile, counts);
#endif

    for (int row = tile.top; row < tile.bottom; row += RUN) {
        const int position = row - y.radius;
        if (2 * y.radius < RUN) {
            sum_short_run(sums, source, tile.columns, position, repeated);
        } else {
            const int run = (job->first_run + (row - tiling.top + tiling.skipped) / RUN) % block_runs;
            if (run == 0 || row == tile.top)
                begin_block(block, source, tile.columns, position - run * RUN, run);
            sum_run(sums, source, tile.columns, position, rest_after(block, run), block.after);
        }
        global SAMPLE* rows[RUN];
        for (int j = 0; j < RUN; ++j) {
            const bool wanted = row + j >= tiling.top && row + j < tiling.bottom;
            rows[j] =
                wanted ? output + (row + j - tiling.top) * job->output_stride + tile.left * CHANNELS : 0;
#if GAPS
            target.rows[j] = (global SAMPLE*)scratch + j * unit;  // By then the line has been used.
#else
            target.rows[j] = rows[j];
#endif
        }
        target.heights = (double4)(pixels_averaged(y, row), pixels_averaged(y, row + 1),
                                   pixels_averaged(y, row + 2), pixels_averaged(y, row + 3));
        extend_line(line, &x, &tile, sizeof(double4));
        average_line(&target, line, x, tile);
        store_run(&target, tile.width * CHANNELS);
#if GAPS
        for (int j = 0; j < RUN; ++j)
            store_present_means_double(job, source, &tile, counts, rows[j], target.rows[j], row + j);
#endif
    }
}
