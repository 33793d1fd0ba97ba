// The mean filter for any window, in two passes. Each sums down the columns of its source and writes the
// result transposed, so the second sums along the image's rows and turns it back.
//
// The lines are first cut into chunks of RUN terms and blocks of RUN chunks. A run's core is made from
// their totals, in a few dozen additions whatever the radius.
//
// COLUMN  what lies between the passes: a sum of integers, or a mean of floats
// PIXELS  a work-group's columns
// RUNS    its runs down each

#define BLOCK (RUN * RUN)
#define LANES (PIXELS * CHANNELS)
#define TILE_ROW (RUNS * RUN * CHANNELS)
#define GROUP_SIZE (LANES * RUNS)
#define TOTALS_PER_BATCH 12
#define RESULTS_PER_BATCH (GAPS ? 8 : 4)
#define NOWHERE -1

typedef TERM(COLUMN) Column;

// One column of samples, or of the first pass's results. A stride in 32 bits makes an address one
// instruction.
typedef struct {
    global const uchar* start;
    uint stride_bytes;
    int channel;
    bool first_pass;
    Gaps gaps;
    global const uchar* mask;
    Number unit;
} Line;

Term term_at(Line line, int pixel) {
    if (pixel < 0) return 0;
    global const uchar* place = line.start + (ulong)(uint)pixel * line.stride_bytes;
    return line.first_pass
               ? term_of(line.gaps, line.unit, (global const SAMPLE*)place,
                         line.mask + (ulong)(uint)pixel * (line.stride_bytes / (uint)sizeof(SAMPLE)),
                         line.channel)
               : JOIN(convert_, TERM(SUM))(*(global const Column*)place);
}

// The border is the same for all of a group's columns, so it is worked out once for them.
void find_pixels(local int* pixels, int count, Axis axis, int position, int item) {
#pragma unroll 1
    for (int k = item; k < count; k += GROUP_SIZE)
        pixels[k] = is_empty(axis, position + k) ? NOWHERE : pixel_at(axis, position + k);
}

// Of one launch. The table of totals has a row for each chunk, then for each block, then for each block of
// the line's own pixels, weighed by their repeats.
typedef struct {
    int lanes;
    int blocks;
    int repeat_blocks;
    uint groups_down;
    int area_bits;
} Layout;

// Groups are numbered down the lines first, so that what leaves a window is still in the cache.
int down(Layout layout) {
    return (uint)get_group_id(0) % layout.groups_down;
}

int across(Layout layout) {
    return (uint)get_group_id(0) / layout.groups_down;
}

int any_lane(Layout layout) {
    return across(layout) * get_local_size(0) + get_local_id(0);
}

// Work-items past the last lane repeat it, so that all of a group take the same path.
int own_lane(Layout layout) {
    return min(any_lane(layout), layout.lanes - 1);
}

size_t in_table(Layout layout, int row) {
    return (size_t)row * layout.lanes + own_lane(layout);
}

__attribute__((always_inline)) void total_block(Line line, Axis axis, int start, Layout layout,
                                                global Sum* totals, local int* pixels) {
    const int block = down(layout);
    find_pixels(pixels, BLOCK, axis, start + block * BLOCK, get_local_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);

    const bool writes = any_lane(layout) < layout.lanes;
    LongSum block_total = {0, 0};
#pragma unroll 1
    for (int chunk = 0; chunk < (block < layout.blocks ? RUN : 0); ++chunk) {
        ShortSum sum = {ZERO, ZERO};
        Sum total;
#pragma unroll
        for (int j = 0; j < RUN; ++j) total = add_term(&sum, term_at(line, pixels[chunk * RUN + j]), j);
        if (writes) totals[in_table(layout, block * RUN + chunk)] = total;
        add_part(&block_total, total);
    }
    const int first = (block - layout.blocks) * BLOCK;
#pragma unroll 1
    for (int pixel = first; first >= 0 && pixel < min(first + BLOCK, axis.size); ++pixel) {
        const int repeats = repeats_of(axis, pixel);
        if (repeats != 0) add_part(&block_total, as_sum(term_at(line, pixel)) * (Number)repeats);
    }
    if (writes) totals[in_table(layout, layout.blocks * RUN + block)] = value_of(block_total);
}

// In batches, so that they wait for memory together.
void add_totals(LongSum* sum, Layout layout, global const Sum* totals, int row, int end) {
    global const uchar* column = (global const uchar*)(totals + own_lane(layout));
    const uint stride_bytes = layout.lanes * sizeof(Sum);
#pragma unroll 1
    for (; row < end; row += TOTALS_PER_BATCH) {
        Sum batch[TOTALS_PER_BATCH];
#pragma unroll
        for (int k = 0; k < TOTALS_PER_BATCH; ++k)
            batch[k] =
                row + k < end ? *(global const Sum*)(column + (ulong)(uint)(row + k) * stride_bytes) : 0;
#pragma unroll
        for (int k = 0; k < TOTALS_PER_BATCH; k += 4)
            add_part(sum, (batch[k] + batch[k + 1]) + (batch[k + 2] + batch[k + 3]));
    }
}

// Whole blocks where they fit.
void add_chunks(LongSum* sum, Layout layout, global const Sum* totals, int chunk, int end) {
    const int first_block = (chunk + RUN - 1) / RUN;
    const int end_block = end / RUN;
    add_totals(sum, layout, totals, chunk, first_block < end_block ? first_block * RUN : end);
    if (first_block >= end_block) return;
    add_totals(sum, layout, totals, layout.blocks * RUN + first_block, layout.blocks * RUN + end_block);
    add_totals(sum, layout, totals, end_block * RUN, end);
}

// Leaves the group's windows in `tile`, a row for each of its columns: sums, or their MEANS.
// The first window of all starts at position `start`.
__attribute__((always_inline)) void sum_tile(Line line, Axis axis, int start, Layout layout,
                                             global const Sum* totals, local int* pixels,
                                             local Number* shares, local Term* tile) {
    const int length = 2 * axis.radius + 1;
    start += down(layout) * RUNS * RUN;
    const int item = get_local_id(1) * LANES + get_local_id(0);
    find_pixels(pixels, RUNS * RUN, axis, start, item);
    find_pixels(pixels + RUNS * RUN, (RUNS + 1) * RUN, axis, start + length - 1 - RUN, item);
#if MEANS
    if (item < RUNS * RUN) shares[item] = (Number)1 / pixels_averaged(axis, start + axis.radius + item);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);

    local const int* first_pixels = pixels + get_local_id(1) * RUN;
    local const int* last_pixels = first_pixels + (RUNS + 1) * RUN;
    // The end of the core is less than a chunk.
    const int loose = length < RUN ? length - core_start(length) : length % RUN;
    Term firsts[RUN];
    Term lasts[RUN];
    ShortSum loose_terms = {ZERO, ZERO};
    LongSum core = {0, 0};
#pragma unroll
    for (int j = 0; j < RUN; ++j) {
        firsts[j] = term_at(line, first_pixels[j]);
        lasts[j] = term_at(line, last_pixels[j]);
        core.rounded = add_term(&loose_terms, term_at(line, j < loose ? last_pixels[-j] : NOWHERE), j);
    }
    const int chunk = down(layout) * RUNS + get_local_id(1);
    add_chunks(&core, layout, totals, chunk + 1, chunk + length / RUN);
    LongSum repeated = {0, 0};
    add_totals(&repeated, layout, totals, layout.blocks * (RUN + 1),
               layout.blocks * (RUN + 1) + layout.repeat_blocks);

    Sum windows[RUN];
    if (length < RUN) {
        sum_run(windows, firsts, lasts, value_of(core), length);
    } else {
        sum_run(windows, firsts, lasts, value_of(core), RUN);
    }
    tile += get_local_id(0) / CHANNELS * (TILE_ROW + CHANNELS) + get_local_id(1) * RUN * CHANNELS +
            get_local_id(0) % CHANNELS;
#pragma unroll
    for (int j = 0; j < RUN; ++j) {
        const Sum sum = windows[j] + value_of(repeated);
        tile[j * CHANNELS] = mean_of(sum, shares[get_local_id(1) * RUN + j]);
    }
}

Line image_column(Gaps gaps, ulong first, ulong stride, Layout layout) {
    const Line line = {(global const uchar*)(gaps.input + first + own_lane(layout)),
                       stride * sizeof(SAMPLE),
                       own_lane(layout) % CHANNELS,
                       true,
                       gaps,
                       gaps.mask + (MASKED ? first + own_lane(layout) : 0),
                       unit_weight(layout.area_bits)};
    return line;
}

Line image_row(global const Column* columns, Layout layout) {
    const Line line = {(global const uchar*)(columns + own_lane(layout)), layout.lanes * sizeof(Column),
                       get_local_id(0) % CHANNELS, false};
    return line;
}

#define IN_ROWS __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

IN_ROWS kernel void blur_total_columns(Layout layout, global const SAMPLE* restrict input, ulong first,
                                       ulong stride, global const uchar* restrict mask, SAMPLE nodata,
                                       SAMPLE substitute, Axis y, int top, global void* restrict totals) {
    const Gaps gaps = {input, mask, nodata, substitute};
    local int pixels[BLOCK] __attribute__((aligned(16)));
    total_block(image_column(gaps, first, stride, layout), y, top - y.radius, layout, totals, pixels);
}

IN_ROWS kernel void blur_total_rows(Layout layout, global const void* restrict columns, Axis x,
                                    global void* restrict totals) {
    local int pixels[BLOCK] __attribute__((aligned(16)));
    total_block(image_row(columns, layout), x, -x.radius, layout, totals, pixels);
}

// To write a tile out, each work-item keeps one place in its rows, and steps down them.
#define IN_TILES __attribute__((reqd_work_group_size(LANES, RUNS, 1)))
#define ROW_STEP (GROUP_SIZE / TILE_ROW)
#define OWN_ROW ((uint)(get_local_id(1) * LANES + get_local_id(0)) / TILE_ROW)
#define OWN_PLACE ((uint)(get_local_id(1) * LANES + get_local_id(0)) % TILE_ROW)

// Sums the `rows` rows from `top` on, and writes those from `skipped` on.
IN_TILES kernel void blur_sum_columns(Layout layout, global const SAMPLE* restrict input, ulong first,
                                      ulong stride, global const uchar* restrict mask, SAMPLE nodata,
                                      SAMPLE substitute, Axis y, int top, global const void* restrict totals,
                                      global void* restrict columns, int skipped, int rows) {
    const Gaps gaps = {input, mask, nodata, substitute};
    local int pixels[(2 * RUNS + 1) * RUN] __attribute__((aligned(16)));
    local Number shares[RUNS * RUN];
    local Term tile[PIXELS * (TILE_ROW + CHANNELS)];
    sum_tile(image_column(gaps, first, stride, layout), y, top - y.radius, layout, totals, pixels, shares,
             tile);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint column_length = (rows - skipped) * CHANNELS;
    const uint place = down(layout) * TILE_ROW + OWN_PLACE - skipped * CHANNELS;
    const uint left = across(layout) * PIXELS + OWN_ROW;
    const uint right = place < column_length ? layout.lanes / CHANNELS : 0;
#pragma unroll
    for (int k = 0; k < PIXELS; k += ROW_STEP) {
        if (left + k < right)
            ((global Column*)columns)[(size_t)(left + k) * column_length + place] =
                JOIN(convert_, TERM(COLUMN))(tile[(OWN_ROW + k) * (TILE_ROW + CHANNELS) + OWN_PLACE]);
    }
}

// `window` is in a pixel's channels, at this one.
SAMPLE mean_at(local const Term* window, int channel, Number unit, Axis x, Axis y, int column, int row,
               int round_to_nearest) {
#if GAPS
    // Zeros past the border are present, but have no alpha.
    const long zeros = is_weighed(channel) ? 0 : zeros_in_window(x, y, column, row);
#endif
#if FLOATS && GAPS
    return present_mean(*window, zeros == 0 ? 0 : zeros * unit);
#elif FLOATS
    return is_weighed(channel) ? quotient(*window, window[ALPHA - channel]) : *window;
#elif GAPS
    return divide(window->x, window->y + zeros, round_to_nearest);
#else
    const DIVIDEND area = (DIVIDEND)pixels_averaged(x, column) * pixels_averaged(y, row);
    return divide(*window, is_weighed(channel) ? window[ALPHA - channel] : area, round_to_nearest);
#endif
}

IN_TILES kernel void blur_sum_rows(Layout layout, global const SAMPLE* restrict input, ulong input_first,
                                   ulong input_stride, global const uchar* restrict mask, SAMPLE nodata,
                                   SAMPLE substitute, global const void* restrict columns, Axis x,
                                   global const void* restrict totals, global SAMPLE* restrict output,
                                   ulong first, ulong stride, Axis y, int top, int round_to_nearest) {
    const Gaps gaps = {input, mask, nodata, substitute};
    local int pixels[(2 * RUNS + 1) * RUN] __attribute__((aligned(16)));
    local Number shares[RUNS * RUN];
    local Term tile[PIXELS * (TILE_ROW + CHANNELS)];
    sum_tile(image_row(columns, layout), x, -x.radius, layout, totals, pixels, shares, tile);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint along = down(layout) * TILE_ROW + OWN_PLACE;
    const uint first_row = across(layout) * PIXELS + OWN_ROW;
    const uint end_row = along < x.size * CHANNELS ? layout.lanes / CHANNELS : 0;
#pragma unroll 1
    for (int batch = 0; batch < PIXELS; batch += RESULTS_PER_BATCH * ROW_STEP) {
        OwnSample own[RESULTS_PER_BATCH];
#pragma unroll
        for (int j = 0; j < RESULTS_PER_BATCH; ++j) {
            const uint row = first_row + batch + j * ROW_STEP;
            load_own_sample(&own[j], gaps,
                            input_first + (row < end_row ? (top + row) * input_stride + along : 0));
        }
#pragma unroll
        for (int j = 0; j < RESULTS_PER_BATCH; ++j) {
            const int k = batch + j * ROW_STEP;
            const uint row = first_row + k;
            local const Term* window = tile + (OWN_ROW + k) * (TILE_ROW + CHANNELS) + OWN_PLACE;
            const SAMPLE mean = mean_at(window, along % CHANNELS, unit_weight(layout.area_bits), x, y,
                                        along / CHANNELS, top + row, round_to_nearest);
            if (row < end_row) output[first + row * stride + along] = result_for(gaps, own[j], mean);
        }
    }
}
