// The mean filter for integers, shaped for a GPU.
//
// A work-group walks through a band of rows within a strip of columns. Each work-item keeps the vertical
// window sums of a few neighbouring samples in registers. For every row the group takes their running
// total across its span, channel by channel, and a window is the difference of two totals.
//
// SUM            uint or ulong: holds a window's sum
// WIDE_SUMS      it is ulong
// COUNT_BITS     so many of its low bits count the missing samples
// GROUP_SIZE     a multiple of WARP_SIZE
// RADIUS         along rows, and less than the width; -1 for any, which is slower
// SHRINKS        the border is `shrink`
// SMALL_SUMS     no window sums to more than 800,000
// RECIPROCAL     sum / area is a byte of mul_hi(sum, reciprocal)
// QUOTIENT_BYTE  which, if the radius is known

#define WARP_SIZE 32
#define WARPS (GROUP_SIZE / WARP_SIZE)
#define SPAN (GROUP_SIZE * SAMPLES_PER_ITEM)
#define PITCH (GROUP_SIZE + 1)  // Odd, so that neighbouring samples too are in different banks.

// A work-item's sample s is in its slot s % CHANNELS. With three channels, which channel that is
// differs from one work-item to the next.
int channel_of_slot(int slot) {
    return ((uint)get_local_id(0) * SAMPLES_PER_ITEM + slot) % CHANNELS;
}

#if NVIDIA
SUM plus_earlier_lane(SUM total, SUM offered, int distance) {
#if WIDE_SUMS
    asm volatile(
        "{ .reg .u32 low, high; .reg .u64 taken; .reg .pred exists; mov.b64 {low, high}, %1;"
        "shfl.sync.up.b32 low|exists, low, %2, 0, -1; shfl.sync.up.b32 high, high, %2, 0, -1;"
        "mov.b64 taken, {low, high}; @exists add.u64 %0, %0, taken; }"
        : "+l"(total)
        : "l"(offered), "r"(distance));
#else
    asm volatile(
        "{ .reg .u32 taken; .reg .pred exists; shfl.sync.up.b32 taken|exists, %1, %2, 0, -1;"
        "@exists add.u32 %0, %0, taken; }"
        : "+r"(total)
        : "r"(offered), "r"(distance));
#endif
    return total;
}
#endif

// Adds to each slot the same channel's totals from the earlier work-items of the warp.
#if NVIDIA
void scan_warp(SUM totals[CHANNELS], local SUM* scratch) {
#pragma unroll
    for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
        SUM offered[CHANNELS];
#pragma unroll
        for (int slot = 0; slot < CHANNELS; ++slot) {
            offered[slot] = totals[(slot + distance * SAMPLES_PER_ITEM) % CHANNELS];
        }
#pragma unroll
        for (int slot = 0; slot < CHANNELS; ++slot)
            totals[slot] = plus_earlier_lane(totals[slot], offered[slot], distance);
    }
}
#else
void scan_warp(SUM totals[CHANNELS], local SUM* scratch) {
    const int item = get_local_id(0);
    // With a gap after each warp, since all are summed at once.
    local SUM* own = scratch + (item + item / WARP_SIZE) * CHANNELS;
#pragma unroll
    for (int slot = 0; slot < CHANNELS; ++slot) own[channel_of_slot(slot)] = totals[slot];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < WARPS * CHANNELS) {
        local SUM* entries = scratch + item / CHANNELS * (WARP_SIZE + 1) * CHANNELS + item % CHANNELS;
        SUM total = 0;
        for (int lane = 0; lane < WARP_SIZE; ++lane)
            entries[lane * CHANNELS] = total += entries[lane * CHANNELS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int slot = 0; slot < CHANNELS; ++slot) totals[slot] = own[channel_of_slot(slot)];
}
#endif

// Where the running total of the span's nth sample is kept. Transposed, so that neighbouring work-items
// use neighbouring banks; the same sample of the next work-item is at the next place.
int place(int n) {
    const int within_item = n & (SAMPLES_PER_ITEM - 1);
    return within_item * PITCH + (n - within_item) / SAMPLES_PER_ITEM;
}

void publish_running_totals(const ColumnSums* sums, local SUM* running, local SUM* warp_totals,
                            local SUM* scratch) {
    const int item = get_local_id(0);
    SUM own[CHANNELS] = {0};
    SUM prefix[SAMPLES_PER_ITEM];
#pragma unroll
    for (int s = 0; s < SAMPLES_PER_ITEM; ++s) prefix[s] = own[s % CHANNELS] += column_sum(sums, s);

    SUM totals[CHANNELS];
#pragma unroll
    for (int slot = 0; slot < CHANNELS; ++slot) totals[slot] = own[slot];
    scan_warp(totals, scratch);
    if (item % WARP_SIZE == WARP_SIZE - 1) {
#pragma unroll
        for (int slot = 0; slot < CHANNELS; ++slot) {
            warp_totals[channel_of_slot(slot) * WARPS + item / WARP_SIZE] = totals[slot];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    SUM before_item[CHANNELS];
#pragma unroll
    for (int slot = 0; slot < CHANNELS; ++slot) {
        before_item[slot] = totals[slot] - own[slot];
#pragma unroll
        for (int warp = 0; warp < WARPS - 1; ++warp) {
            const SUM total = warp_totals[channel_of_slot(slot) * WARPS + warp];
            before_item[slot] += warp < item / WARP_SIZE ? total : 0;
        }
    }
#pragma unroll
    for (int s = 0; s < SAMPLES_PER_ITEM; ++s)
        running[place(s) + item] = before_item[s % CHANNELS] + prefix[s];
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Continues the running totals past the image's sides as the border would, so that no pixel outside it is
// loaded. `first` and `last` are where its outermost pixels start in the span.
void extend_running_totals(local SUM* running, Axis x, int first, int last) {
    // A mirror shows the pixels from the second on, a reflection from the first on.
    const int skipped = x.turn == x.period ? CHANNELS : 0;
#pragma unroll 1
    for (uint n = get_local_id(0); n < x.radius * CHANNELS; n += GROUP_SIZE) {
        const int channel = n % CHANNELS;
        const int distance = n - channel + CHANNELS;
        // Other borders repeat the outermost pixel, or add nothing.
        const int shown = x.period != 0 ? distance : CHANNELS;
        const uint times = x.period != 0 ? 1 : x.empty_outside ? 0 : n / CHANNELS + 1;

        const int left = first + channel - CHANNELS;
        if (left - distance >= 0) {
            running[place(left - distance)] =
                times * (running[place(left + skipped)] - running[place(left + skipped + shown)]);
        }
        const int right = last + channel;
        if (right + distance < SPAN && right - skipped - shown >= 0) {
            running[place(right + distance)] =
                running[place(right)] +
                times * (running[place(right - skipped)] - running[place(right - skipped - shown)]);
        }
    }
}

// The running total `distance` after the work-item's sample s. A distance that is no constant costs only the
// choice between two places.
SUM total_after(local const SUM* running, int s, int distance) {
    const int first = place(distance) + get_local_id(0);
    const bool in_next_item = s + (distance & (SAMPLES_PER_ITEM - 1)) >= SAMPLES_PER_ITEM;
    return running[(in_next_item ? first + 1 - SAMPLES_PER_ITEM * PITCH : first) + s * PITCH];
}

SUM window_sum(local const SUM* running, int s, int radius) {
    return total_after(running, s, radius * CHANNELS) - total_after(running, s, -(radius + 1) * CHANNELS);
}

// What turns a row's sums into means.
typedef struct {
    Axis x;
    int first_sample;  // The work-item's.
    uint rows;
    uint reciprocal;
    int quotient_byte;
    int round_to_nearest;
    Gaps gaps;
} Division;

// Within an ulp or so.
float reciprocal_of(float number) {
#if NVIDIA
    float reciprocal;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(number));
    return reciprocal;
#else
    return 1 / number;
#endif
}

// A float of 1.5 * 2^23 holds whole numbers in its last bits, which converts them at the cost of an addition.
#define WHOLE 0x1.8p23f

// The mean, in the low bits, of the samples that are present; anything if none is.
uint present_mean(SUM window, DIVIDEND area, int round_to_nearest) {
    const DIVIDEND missing = window & (((SUM)1 << COUNT_BITS) - 1);
    const DIVIDEND sum = WITH_SIGN(window) >> COUNT_BITS;
    if (sizeof(DIVIDEND) == 8) return divide(sum, area - missing, round_to_nearest);
    const float count = (WHOLE + (float)area) - as_float(as_uint(WHOLE) + (uint)missing);
    if (SMALL_SUMS) {
        // With a quarter more, the quotient is further from a tie than its error.
        const float dividend = as_float(as_uint(WHOLE) + (uint)sum) - WHOLE;
        return as_uint(
            fma(dividend + fma(count, round_to_nearest ? 0 : -0.5f, 0.25f), reciprocal_of(count), WHOLE));
    }
    // About the middle of the samples' range, sums convert as signed. The nearest whole number to their
    // quotient is right or one too large.
    const uint present = area - missing;
    const uint middle = SIGNED ? 0 : 1u << (SAMPLE_BITS - 1);
    const uint centred = sum - present * middle + (present >> (round_to_nearest ? 1 : 31));
    const uint nearest = as_uint(fma((float)(int)centred, reciprocal_of(count), WHOLE)) - as_uint(WHOLE);
    return nearest + middle - ((centred - nearest * present) >> 31);
}

uint mean_at(local const SUM* running, int s, Division division) {
    const DIVIDEND area =
        (DIVIDEND)division.rows * pixels_averaged(division.x, (uint)(division.first_sample + s) / CHANNELS);
    if (GAPS) return present_mean(window_sum(running, s, division.x.radius), area, division.round_to_nearest);
    return divide(window_sum(running, s, division.x.radius),
                  is_weighed(s) ? window_sum(running, s | ALPHA, division.x.radius) : area,
                  division.round_to_nearest);
}

// `own` is the input's row in the output's place, if samples may be missing.
uint word_of_means(local const SUM* running, int w, Division division, Row own) {
#if RECIPROCAL
    const uint bias = division.round_to_nearest ? division.rows * division.x.length / 2 : 0;
    uint products[4];
#pragma unroll
    for (int k = 0; k < 4; ++k)
        products[k] = mul_hi(window_sum(running, 4 * w + k, division.x.radius) + bias, division.reciprocal);
    const uint quotients = 0x40 + 0x11 * division.quotient_byte;
    return pick_bytes(pick_bytes(products[0], products[1], quotients),
                      pick_bytes(products[2], products[3], quotients), 0x5410);
#else
    uint means[SAMPLES_PER_WORD];
#pragma unroll
    for (int k = 0; k < SAMPLES_PER_WORD; ++k)
        means[k] = mean_at(running, w * SAMPLES_PER_WORD + k, division);
#if SAMPLE_BITS == 8
    uint word =
        pick_bytes(pick_bytes(means[0], means[1], 0x40), pick_bytes(means[2], means[3], 0x40), 0x5410);
#elif SAMPLE_BITS == 16
    uint word = pick_bytes(means[0], means[1], 0x5410);
#else
    uint word = means[0];
#endif
    const Gaps gaps = division.gaps;
    word ^= nodata_in(gaps, word) * ((gaps.nodata ^ gaps.substitute) & SAMPLE_MASK);
    return GAPS ? bitselect(word, own.bytes.words[w], missing_in_word(gaps, own, w) * SAMPLE_MASK) : word;
#endif
}

// GpuIntegerPlan::Tiling. A group writes `strip_length` samples of `band_height` rows, and reads `halo`
// more on either side.
typedef struct {
    int halo;
    int strip_length;
    int band_height;
    int whole_bands;  // In a window's height. With none there is no table of totals.
} Tiling;

Columns own_columns(Gaps gaps, ulong first, ulong stride, global const uchar* seams, global const uint* bits,
                    Axis x, Tiling tiling) {
    const int row_length = x.size * CHANNELS;
    const int strip_start = get_group_id(0) * tiling.strip_length;
    const int in_span = get_local_id(0) * SAMPLES_PER_ITEM;
    const int written = min(tiling.strip_length, row_length - strip_start);
    const int own = strip_start - tiling.halo + in_span;
    return (Columns){
        source_at((global const uchar*)(gaps.input + first), stride * SAMPLE_BYTES, row_length * SAMPLE_BYTES,
                  seams, own * SAMPLE_BYTES, in_span < written + 2 * tiling.halo, wraps(x)),
        mask_source_at(bits, row_length, own), gaps};
}

// A tall window would have every band sum the same rows again. So they are summed once, a band's height at a
// time, into a table: for each band the first rows that complete a window, then all of them.
size_t in_table(int band, int whole, int word) {
    return ((size_t)(2 * band + whole) * SUM_WORDS + word) * get_global_size(0) + get_global_id(0);
}

#define IN_GROUPS __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

IN_GROUPS kernel void blur_gpu_total_bands(global const SAMPLE* restrict input, ulong first, ulong stride,
                                           global const uint* restrict bits, SAMPLE nodata, SAMPLE substitute,
                                           global const uchar* seams, Axis x, Axis y, int first_row,
                                           Tiling tiling, global void* restrict totals) {
    const Columns columns =
        own_columns((Gaps){input, 0, nodata, substitute}, first, stride, seams, bits, x, tiling);
    const int start = first_row - y.radius + get_group_id(1) * tiling.band_height;
    const int split = start + y.length % tiling.band_height;
    ColumnSums sums = {{0}};
#pragma unroll 1
    for (int whole = 0; whole < 2; ++whole) {
        add_rows(&sums, columns, y, whole ? split : start, whole ? start + tiling.band_height : split);
#pragma unroll
        for (int word = 0; word < SUM_WORDS; ++word)
            ((global COLUMN*)totals)[in_table(get_group_id(1), whole, word)] = sums.words[word];
    }
}

ColumnSums first_window(Columns columns, Axis y, int row, Tiling tiling, global const COLUMN* totals) {
    ColumnSums sums = {{0}};
    if (tiling.whole_bands == 0) {
        add_rows(&sums, columns, y, row - y.radius, row + y.radius + 1);
        return sums;
    }
#pragma unroll 1
    for (int k = 0; k <= tiling.whole_bands; ++k) {
#pragma unroll
        for (int word = 0; word < SUM_WORDS; ++word)
            sums.words[word] += totals[in_table(get_group_id(1) + k, k < tiling.whole_bands, word)];
    }
    return sums;
}

IN_GROUPS kernel void blur_gpu_integers(global const SAMPLE* restrict input, ulong input_first,
                                        ulong input_stride, global const uint* restrict bits, SAMPLE nodata,
                                        SAMPLE substitute, global const uchar* seams, Axis x, Axis y,
                                        int first_row, Tiling tiling, global const void* restrict totals,
                                        global SAMPLE* restrict output, ulong output_first,
                                        ulong output_stride, int rows, uint reciprocal, int quotient_byte,
                                        int round_to_nearest) {
    local SUM running[SAMPLES_PER_ITEM * PITCH];
    local SUM warp_totals[CHANNELS * WARPS] __attribute__((aligned(16)));
    local SUM scratch[NVIDIA ? 1 : CHANNELS * (GROUP_SIZE + WARPS)];
    local uint4 staged[ALIGNED ? 1 : GROUP_SIZE * ITEM_BLOCKS];
    x.shrinks = y.shrinks = SHRINKS;
    if (RADIUS >= 0) x.radius = RADIUS, quotient_byte = QUOTIENT_BYTE;

    const int row_length = x.size * CHANNELS;
    const int halo = tiling.halo;
    const int strip_start = get_group_id(0) * tiling.strip_length;
    const int written = min(tiling.strip_length, row_length - strip_start);
    const int own = (int)get_local_id(0) * SAMPLES_PER_ITEM - halo;
    const bool writes = own >= 0 && own < written;
    const bool extends = !wraps(x) && (strip_start < halo || strip_start + written + halo > row_length);
    const Gaps gaps = {input, 0, nodata, substitute};
    const Columns columns = own_columns(gaps, input_first, input_stride, seams, bits, x, tiling);

    const int top = first_row + get_group_id(1) * tiling.band_height;
    const int bottom = min(top + tiling.band_height, first_row + rows);
    // Bands walk apart in pairs, so both start by reading the same rows, and one finds them in the cache.
    const int step = tiling.whole_bands == 0 && get_group_id(1) % 2 == 0 ? -1 : 1;
    const int start = step > 0 ? top : bottom - 1;
    const int end = step > 0 ? bottom : top - 1;
    output += output_first + (start - first_row) * output_stride + strip_start;
    ColumnSums sums = first_window(columns, y, start, tiling, totals);
    for (int row = start; row != end; row += step, output += step * (long)output_stride) {
        // Issued first and used last, these loads wait for memory while the row is worked on.
        PendingRow entering, leaving, middle;
        request_row(&middle, columns, y, row, GAPS != 0 && writes);
        request_row(&entering, columns, y, row + step * (y.radius + 1), true);
        request_row(&leaving, columns, y, row - step * y.radius, true);
        publish_running_totals(&sums, running, warp_totals, scratch);
        if (extends) {
            extend_running_totals(running, x, halo - strip_start, halo - strip_start + row_length - CHANNELS);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        const Division division = {
            x, strip_start + own, pixels_averaged(y, row), reciprocal, quotient_byte, round_to_nearest, gaps};
        Bytes means = {{0}};
        if (writes) {
            const Row own_row = receive_row(columns, middle);
#pragma unroll
            for (int w = 0; w < ITEM_WORDS; ++w)
                means.words[w] = word_of_means(running, w, division, own_row);
        }
        store_row((global uchar*)output, written * SAMPLE_BYTES, own * SAMPLE_BYTES, writes, means, staged);
        slide(&sums, gaps, receive_row(columns, entering), receive_row(columns, leaving));
    }
}
