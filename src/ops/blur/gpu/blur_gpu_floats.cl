// The mean filter for floats and short windows, shaped for a GPU.
//
// A work-group takes a tile of RUN rows. It leaves their vertical means in local memory, with a radius more
// on either side, and takes the horizontal means of those.
//
// RADIUS_X, RADIUS_Y  -1 in the general program, which is slower and rounds the same
// SHRINKS             the border is `shrink`
// GROUP_SIZE
// TILE_WIDTH          in pixels; a multiple of RUN
// PHASE_LENGTH        see place()

#define TILE_LENGTH (TILE_WIDTH * CHANNELS)
#define RUNS_PER_ROW (TILE_LENGTH / RUN)
#define RUNS_PER_ITEM ((RUN * RUNS_PER_ROW + GROUP_SIZE - 1) / GROUP_SIZE)
#define ROW_LENGTH (RUN * PHASE_LENGTH)

// Where a row of the tile keeps a pixel. Every RUNth pixel is in one phase, so that work-items on
// neighbouring runs use neighbouring banks.
int place(uint pixel) {
    return pixel % RUN * PHASE_LENGTH + pixel / RUN * CHANNELS;
}

// Where a run's terms come from. The kind is known at each use, so only one branch of term_at() is left.
typedef struct {
    enum { INNER_COLUMN, BORDER_COLUMN, TILE_ROW } kind;
    int start;      // Where term 0 stands on the axis.
    size_t column;  // Its top sample in the input.
    ulong stride;
    int channel;
    Gaps gaps;
    Number unit;
    local const Term* row;
} Line;

__attribute__((always_inline)) Term term_at(Line line, Axis axis, int run, int j) {
    const int k = run * RUN + j;
    if (line.kind == TILE_ROW) return line.row[run * CHANNELS + place(j)];
    const size_t top = line.column + (line.kind == INNER_COLUMN ? line.start * line.stride : 0);
    const size_t below = (line.kind == INNER_COLUMN ? k : pixel_at(axis, line.start + k)) * line.stride;
    const Term term = term_of(line.gaps, line.unit, line.gaps.input + top + below,
                              line.gaps.mask + top + below, line.channel);
    return line.kind == BORDER_COLUMN && is_empty(axis, line.start + k) ? (Term)0 : term;
}

__attribute__((always_inline)) Sum sum_terms(Line line, Axis axis, int run, int first, int end) {
    Sum sum = ZERO;
#pragma unroll
    for (int j = 0; j < RUN; ++j) {
        if (j >= first && j < end) sum += as_sum(term_at(line, axis, run, j));
    }
    return sum;
}

// `share` is one over the window's length.
__attribute__((always_inline)) void average_run(Term means[RUN], Line line, Axis axis, Number share) {
    const int length = 2 * axis.radius + 1;
    Term firsts[RUN];
    Term lasts[RUN];
#pragma unroll
    for (int j = 0; j < RUN; ++j) {
        firsts[j] = term_at(line, axis, 0, j);
        lasts[j] = term_at(line, axis, 0, j + length - 1);
    }
    LongSum core = {sum_terms(line, axis, length / RUN, length < RUN ? core_start(length) : 0, length % RUN),
                    ZERO};
    for (int run = 1; run < length / RUN; ++run) add_part(&core, sum_terms(line, axis, run, 0, RUN));
#if GAPS && !WEIGHTED
    core.lost.y = ZERO;  // Counts this small are exact.
#endif

    Sum windows[RUN];
    sum_run(windows, firsts, lasts, length / RUN > 1 ? value_of(core) : core.rounded, length);
#pragma unroll
    for (int j = 0; j < RUN; ++j)
        means[j] = mean_of(
            windows[j], !SHRINKS ? share : (Number)1 / pixels_averaged(axis, line.start + axis.radius + j));
}

// A constant lets the compiler unroll a window.
Axis with_radius(Axis axis, int radius) {
    if (radius >= 0) axis.radius = radius;
    axis.length = 2 * axis.radius + 1;
    axis.shrinks = SHRINKS;
    return axis;
}

// Tiles start `skipped` rows above `first_row`.
__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) kernel void blur_gpu_floats(
    global const SAMPLE* restrict input, ulong input_first, ulong input_stride,
    global const uchar* restrict mask, SAMPLE nodata, SAMPLE substitute, global SAMPLE* restrict output,
    ulong output_first, ulong output_stride, Axis x, Axis y, SAMPLE x_share, SAMPLE y_share, int first_row,
    int rows, int skipped, int tiles_across) {
    local Term tile[RUN * ROW_LENGTH];
    const Gaps gaps = {input, mask, nodata, substitute};
    x = with_radius(x, RADIUS_X);
    y = with_radius(y, RADIUS_Y);
    const Number unit = unit_weight(33 - clz(x.length * y.length));  // BlurJob::area_bits().
    const uint item = get_local_id(0);
    const int left = (uint)get_group_id(0) % tiles_across * TILE_WIDTH;
    const int top = (uint)get_group_id(0) / tiles_across * RUN - skipped;  // In the output.

    const int start = first_row + top - y.radius;
    const bool inner = start >= 0 && start + RUN + 2 * y.radius <= y.size;
#pragma unroll 1
    for (uint n = item; n < (TILE_WIDTH + 2 * x.radius) * CHANNELS; n += GROUP_SIZE) {
        const int position = left - x.radius + n / CHANNELS;
        const int channel = n % CHANNELS;
        const size_t column = input_first + (pixel_at(x, position) * CHANNELS + channel);
        Term means[RUN] = {0};
        if (!is_empty(x, position) && position < x.size + x.radius) {
            if (inner) {
                average_run(means, (Line){INNER_COLUMN, start, column, input_stride, channel, gaps, unit}, y,
                            y_share);
            } else {
                average_run(means, (Line){BORDER_COLUMN, start, column, input_stride, channel, gaps, unit}, y,
                            y_share);
            }
        }
#pragma unroll
        for (int j = 0; j < RUN; ++j) tile[j * ROW_LENGTH + place(n / CHANNELS) + channel] = means[j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // The means go back through the tile, so that neighbouring work-items write neighbouring samples.
    Term means[RUNS_PER_ITEM][RUN];
#define RUN_OF(k) min(k* GROUP_SIZE + item, RUN * RUNS_PER_ROW - 1u)
// With a remainder beside the quotient, PoCL 5 gives every work-item the last one's row.
#define ROW_OF(run) (tile + (run + run / RUNS_PER_ROW * (ROW_LENGTH - RUNS_PER_ROW)))
#pragma unroll
    for (int k = 0; k < RUNS_PER_ITEM; ++k) {
        const uint run = RUN_OF(k);
        const int position = left + run % RUNS_PER_ROW / CHANNELS * RUN - x.radius;
        average_run(means[k], (Line){TILE_ROW, position, .row = ROW_OF(run)}, x, x_share);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < RUNS_PER_ITEM; ++k) {
        const uint run = k * GROUP_SIZE + item;
#pragma unroll
        for (int j = 0; j < RUN; ++j) {
            if (run < RUN * RUNS_PER_ROW) ROW_OF(run)[place(j)] = means[k][j];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint written = min(TILE_WIDTH, x.size - left) * CHANNELS;
    for (uint n = item; n < written; n += GROUP_SIZE) {
        const int channel = n % CHANNELS;
        OwnSample own[RUN];
#pragma unroll
        for (int j = 0; j < RUN; ++j) {
            const int row = first_row + clamp(top + j, 0, rows - 1);
            load_own_sample(&own[j], gaps, input_first + row * input_stride + (left * CHANNELS + n));
        }
#pragma unroll
        for (int j = 0; j < RUN; ++j) {
            local const Term* pixel = tile + j * ROW_LENGTH + place(n / CHANNELS);
#if GAPS
            // Zeros past the border are present, but have no alpha.
            const int zeros =
                is_weighed(channel) ? 0 : zeros_in_window(x, y, left + n / CHANNELS, first_row + top + j);
            const SAMPLE mean = present_mean(pixel[channel], zeros * unit);
#else
            const SAMPLE mean = is_weighed(channel) ? quotient(pixel[channel], pixel[ALPHA]) : pixel[channel];
#endif
            if ((uint)(top + j) < (uint)rows)
                output[output_first + (top + j) * output_stride + (left * CHANNELS + n)] =
                    result_for(gaps, own[j], mean);
        }
    }
}
