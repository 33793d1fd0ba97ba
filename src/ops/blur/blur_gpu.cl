// The mean filter shaped for a GPU, for a radius of 1 to 127 that is less than the width and the height.
//
// A work-group walks down a band of rows within a strip of columns. Each work-item keeps the vertical
// window sums of a few neighbouring samples in registers. For every row the group takes their running
// total across the strip, channel by channel, and a window is the difference of two totals.
//
// CHANNELS          1 to 4
// GROUP_SIZE        a multiple of WARP_SIZE
// SAMPLES_PER_ITEM  a multiple of 16
// ALIGNED           every row starts on 16 bytes and is a multiple of SAMPLES_PER_ITEM long
// QUOTIENT_SHIFT    sum / area is mul_hi(sum, reciprocal) >> QUOTIENT_SHIFT
// NVIDIA_SHUFFLE    warps scan through PTX's shuffle instead of local memory

#define WARP_SIZE 32
#define WARPS (GROUP_SIZE / WARP_SIZE)
#define WORDS_PER_ITEM (SAMPLES_PER_ITEM / 4)
#define SPAN (GROUP_SIZE * SAMPLES_PER_ITEM)
#define UNROLLED_FOR _Pragma("unroll") for
#ifndef AHEAD
#define AHEAD 1
#endif

// One work-item's share of a row, four samples to a word.
typedef struct {
    uint words[WORDS_PER_ITEM];
} Samples;

// Their vertical sums, which stay under 65,536 and so go two to a register.
typedef struct {
    uint even[WORDS_PER_ITEM];
    uint odd[WORDS_PER_ITEM];
} ColumnSums;

// `count` is how many of the samples lie inside the row. The others read as zero.
Samples load_samples(global const uchar* start, int count) {
    Samples samples = {{0}};
    if (count < SAMPLES_PER_ITEM && (ALIGNED || count <= 0)) return samples;
#if ALIGNED
    UNROLLED_FOR(int w = 0; w < WORDS_PER_ITEM; w += 4) {
        const uint4 words = ((global const uint4*)start)[w / 4];
        samples.words[w] = words.x, samples.words[w + 1] = words.y;
        samples.words[w + 2] = words.z, samples.words[w + 3] = words.w;
    }
#else
    UNROLLED_FOR(int s = 0; s < SAMPLES_PER_ITEM; ++s) {
        if (s < count) samples.words[s / 4] |= (uint)start[s] << (s % 4 * 8);
    }
#endif
    return samples;
}

void store_samples(global uchar* start, int count, const uchar values[SAMPLES_PER_ITEM]) {
#if ALIGNED
    UNROLLED_FOR(int s = 0; s < SAMPLES_PER_ITEM; s += 16) {
#define WORD(n) as_uint((uchar4)(values[s + n], values[s + n + 1], values[s + n + 2], values[s + n + 3]))
        ((global uint4*)start)[s / 16] = (uint4)(WORD(0), WORD(4), WORD(8), WORD(12));
    }
#else
    UNROLLED_FOR(int s = 0; s < SAMPLES_PER_ITEM; ++s) {
        if (s < count) start[s] = values[s];
    }
#endif
}

void slide_down(ColumnSums* sums, Samples entering, Samples leaving) {
    const uint low_bytes = 0x00ff00ff;
    UNROLLED_FOR(int w = 0; w < WORDS_PER_ITEM; ++w) {
        sums->even[w] += (entering.words[w] & low_bytes) - (leaving.words[w] & low_bytes);
        sums->odd[w] += (entering.words[w] >> 8 & low_bytes) - (leaving.words[w] >> 8 & low_bytes);
    }
}

uint column_sum(const ColumnSums* sums, int s) {
    const uint pair = s % 2 == 0 ? sums->even[s / 4] : sums->odd[s / 4];
    return s % 4 < 2 ? pair & 0xffff : pair >> 16;
}

// A work-item's sample s is in its slot s % CHANNELS. With three channels, which channel that is
// differs from one work-item to the next.
int channel_of_slot(int slot) {
    return ((uint)get_local_id(0) * SAMPLES_PER_ITEM + slot) % CHANNELS;
}

// Adds to each slot the same channel's totals from the earlier work-items of the warp.
#if NVIDIA_SHUFFLE
void scan_warp(uint totals[CHANNELS], local uint* scratch) {
    UNROLLED_FOR(int distance = 1; distance < WARP_SIZE; distance *= 2) {
        uint offered[CHANNELS];
        UNROLLED_FOR(int slot = 0; slot < CHANNELS; ++slot) {
            offered[slot] = totals[(slot + distance * SAMPLES_PER_ITEM) % CHANNELS];
        }
        UNROLLED_FOR(int slot = 0; slot < CHANNELS; ++slot) {
            asm volatile(
                "{ .reg .u32 taken; .reg .pred exists; shfl.sync.up.b32 taken|exists, %1, %2, 0, -1;"
                "@exists add.u32 %0, %0, taken; }"
                : "+r"(totals[slot])
                : "r"(offered[slot]), "r"(distance));
        }
    }
}
#else
void scan_warp(uint totals[CHANNELS], local uint* scratch) {
    const int item = get_local_id(0);
    UNROLLED_FOR(int slot = 0; slot < CHANNELS; ++slot) {
        scratch[item * CHANNELS + channel_of_slot(slot)] = totals[slot];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < WARPS * CHANNELS) {
        local uint* entries = scratch + item / CHANNELS * WARP_SIZE * CHANNELS + item % CHANNELS;
        uint total = 0;
        for (int lane = 0; lane < WARP_SIZE; ++lane)
            entries[lane * CHANNELS] = total += entries[lane * CHANNELS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR(int slot = 0; slot < CHANNELS; ++slot) {
        totals[slot] = scratch[item * CHANNELS + channel_of_slot(slot)];
    }
}
#endif

// Where the running total of the span's nth sample is kept. Transposed, so that neighbouring work-items
// use neighbouring banks.
int place(int n) {
    return (n & (SAMPLES_PER_ITEM - 1)) * GROUP_SIZE + (n >> popcount(SAMPLES_PER_ITEM - 1));
}

void publish_running_totals(const ColumnSums* sums, local uint* running, local uint* warp_totals,
                            local uint* scratch) {
    const int item = get_local_id(0);
    uint own[CHANNELS] = {0};
    uint prefix[SAMPLES_PER_ITEM];
    UNROLLED_FOR(int s = 0; s < SAMPLES_PER_ITEM; ++s) prefix[s] = own[s % CHANNELS] += column_sum(sums, s);

    uint totals[CHANNELS];
    UNROLLED_FOR(int slot = 0; slot < CHANNELS; ++slot) totals[slot] = own[slot];
    scan_warp(totals, scratch);
    if (item % WARP_SIZE == WARP_SIZE - 1) {
        UNROLLED_FOR(int slot = 0; slot < CHANNELS; ++slot) {
            warp_totals[channel_of_slot(slot) * WARPS + item / WARP_SIZE] = totals[slot];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR(int slot = 0; slot < CHANNELS; ++slot) {
        totals[slot] -= own[slot];
        UNROLLED_FOR(int warp = 0; warp < WARPS - 1; ++warp) {
            const uint earlier = warp_totals[channel_of_slot(slot) * WARPS + warp];
            totals[slot] += warp < item / WARP_SIZE ? earlier : 0;
        }
    }
    UNROLLED_FOR(int s = 0; s < SAMPLES_PER_ITEM; ++s)
    running[place(s) + item] = prefix[s] + totals[s % CHANNELS];
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Continues the running totals past the image's sides as if it were mirrored there, so that no pixel
// outside it is ever loaded. `first` and `last` are where its outermost pixels start in the span.
void mirror_running_totals(local uint* running, int first, int last, int reach) {
    for (uint n = get_local_id(0); n < reach; n += GROUP_SIZE) {
        const int channel = n % CHANNELS;
        const int distance = n - channel + CHANNELS;
        const int left = first + channel;
        if (left - CHANNELS - distance >= 0) {
            running[place(left - CHANNELS - distance)] =
                running[place(left)] - running[place(left + distance)];
        }
        const int right = last + channel;
        if (right + distance < SPAN && right - CHANNELS - distance >= 0) {
            running[place(right + distance)] = running[place(right)] + running[place(right - CHANNELS)] -
                                               running[place(right - CHANNELS - distance)];
        }
    }
}

uint mirrored_row(int y, int height) {
    return abs(height - 1 - (int)abs(height - 1 - (int)abs(y)));
}

// A group writes `strip_length` samples of each row, and reads `halo` more on either side.
__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) kernel void blur_gpu(
    global const uchar* restrict input, uint input_stride, global uchar* restrict output, uint output_stride,
    int row_length, int height, int radius, int halo, int strip_length, int band_height, uint bias,
    uint reciprocal) {
    local uint running[SPAN];
    local uint warp_totals[CHANNELS * WARPS] __attribute__((aligned(16)));
    local uint scratch[NVIDIA_SHUFFLE ? 1 : CHANNELS * GROUP_SIZE];
#ifdef RADIUS
    radius = RADIUS;
#endif

    const int item = get_local_id(0);
    const int span_start = (int)get_group_id(0) * strip_length - halo;
    const int in_span = item * SAMPLES_PER_ITEM;
    const int x = span_start + in_span;
    const int count = x >= 0 && in_span < strip_length + 2 * halo ? row_length - x : 0;
    const bool writes = count > 0 && in_span >= halo && in_span < halo + strip_length;
    const bool touches_side = span_start < 0 || span_start + strip_length + 2 * halo > row_length;
    const int reach = radius * CHANNELS;
    input += count > 0 ? x : 0;
    output += count > 0 ? x : 0;
#define LOAD_ROW(y) load_samples(input + (size_t)mirrored_row(y, height) * input_stride, count)

    const int top = get_group_id(1) * band_height;
    const int bottom = min(top + band_height, height);
    const Samples nothing = {{0}};
    ColumnSums sums = {{0}, {0}};
#pragma unroll 8
    for (int y = top - radius; y <= top + radius; ++y) slide_down(&sums, LOAD_ROW(y), nothing);

#if AHEAD == 1
    for (int y = top; y < bottom; ++y) {
        // Issued now and used last, these loads wait for memory while the row is worked on.
        const Samples entering = LOAD_ROW(y + radius + 1);
        const Samples leaving = LOAD_ROW(y - radius);
#else
    Samples enter[AHEAD], leave[AHEAD];
    UNROLLED_FOR(int k = 0; k < AHEAD; ++k)
    enter[k] = LOAD_ROW(top + k + radius + 1),
    leave[k] = LOAD_ROW(top + k - radius);
    for (int y0 = top; y0 < bottom; y0 += AHEAD) UNROLLED_FOR(int k = 0; k < AHEAD; ++k) {
            const int y = y0 + k;
#endif
        publish_running_totals(&sums, running, warp_totals, scratch);
#if AHEAD > 1
        slide_down(&sums, enter[k], leave[k]);
        if (y + AHEAD < bottom - 1)
            enter[k] = LOAD_ROW(y + AHEAD + radius + 1), leave[k] = LOAD_ROW(y + AHEAD - radius);
#endif
        if (touches_side) {
            mirror_running_totals(running, -span_start, row_length - CHANNELS - span_start, reach);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (writes && y < bottom) {
            uchar means[SAMPLES_PER_ITEM];
            UNROLLED_FOR(int s = 0; s < SAMPLES_PER_ITEM; ++s) {
                const uint sum =
                    running[place(s + reach) + item] - running[place(s - reach - CHANNELS) + item];
                means[s] = mul_hi(sum + bias, reciprocal) >> QUOTIENT_SHIFT;
            }
            store_samples(output + (size_t)y * output_stride, count, means);
        }
#if AHEAD == 1
        slide_down(&sums, entering, leaving);
#endif
    }
}
