// The mean filter shaped for a GPU.
//
// A work-group walks down a band of rows within a strip of columns. Each work-item keeps the vertical
// window sums of a few neighbouring samples in registers. For every row the group takes their running
// total across its span, channel by channel, and a window is the difference of two totals.
//
// CHANNELS          1 to 4
// RADIUS            1 to 127, and less than the width and the height
// GROUP_SIZE        a multiple of WARP_SIZE
// SAMPLES_PER_ITEM  a power of two from 16 up
// ALIGNED           every row starts on 16 bytes and is a multiple of SAMPLES_PER_ITEM long
// QUOTIENT_BYTE     sum / area is this byte of mul_hi(sum, reciprocal)
// NVIDIA            use PTX's shuffle and byte permutation

#define WARP_SIZE 32
#define WARPS (GROUP_SIZE / WARP_SIZE)
#define WORDS_PER_ITEM (SAMPLES_PER_ITEM / 4)
#define SPAN (GROUP_SIZE * SAMPLES_PER_ITEM)
#define REACH (RADIUS * CHANNELS)
#define ROWS_PER_BATCH 4

// One work-item's share of a row, four samples to a word.
typedef struct {
    uint words[WORDS_PER_ITEM];
} Samples;

// Their vertical sums, which stay under 65,536 and so go two to a register.
typedef struct {
    uint even[WORDS_PER_ITEM];
    uint odd[WORDS_PER_ITEM];
} ColumnSums;

// Each hexadecimal digit of `choice` picks a byte of the result: 0 to 3 from `low`, 4 to 7 from `high`.
uint pick_bytes(uint low, uint high, uint choice) {
    uint picked = 0;
#if NVIDIA
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(choice));
#else
#pragma unroll
    for (int byte = 0; byte < 4; ++byte) {
        const uint digit = choice >> (4 * byte) & 7;
        picked |= ((digit < 4 ? low : high) >> (digit % 4 * 8) & 0xff) << (8 * byte);
    }
#endif
    return picked;
}

// `count` is how many samples the row has from `start` on. Those it lacks read as zero.
Samples load_samples(global const uchar* start, int count) {
    Samples samples = {{0}};
    if (count <= 0) return samples;
#if ALIGNED
#pragma unroll
    for (int w = 0; w < WORDS_PER_ITEM; w += 4) {
        const uint4 words = ((global const uint4*)start)[w / 4];
        samples.words[w] = words.x, samples.words[w + 1] = words.y;
        samples.words[w + 2] = words.z, samples.words[w + 3] = words.w;
    }
#else
#pragma unroll
    for (int s = 0; s < SAMPLES_PER_ITEM; ++s) {
        if (s < count) samples.words[s / 4] |= (uint)start[s] << (s % 4 * 8);
    }
#endif
    return samples;
}

void store_samples(global uchar* start, int count, Samples samples) {
#if ALIGNED
#pragma unroll
    for (int w = 0; w < WORDS_PER_ITEM; w += 4) {
        ((global uint4*)start)[w / 4] =
            (uint4)(samples.words[w], samples.words[w + 1], samples.words[w + 2], samples.words[w + 3]);
    }
#else
#pragma unroll
    for (int s = 0; s < SAMPLES_PER_ITEM; ++s) {
        if (s < count) start[s] = samples.words[s / 4] >> (s % 4 * 8);
    }
#endif
}

void slide_down(ColumnSums* sums, Samples entering, Samples leaving) {
#pragma unroll
    for (int w = 0; w < WORDS_PER_ITEM; ++w) {
        sums->even[w] += (entering.words[w] & 0x00ff00ff) - (leaving.words[w] & 0x00ff00ff);
        sums->odd[w] += pick_bytes(entering.words[w], 0, 0x4341) - pick_bytes(leaving.words[w], 0, 0x4341);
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
#if NVIDIA
void scan_warp(uint totals[CHANNELS], local uint* scratch) {
#pragma unroll
    for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
        uint offered[CHANNELS];
#pragma unroll
        for (int slot = 0; slot < CHANNELS; ++slot) {
            offered[slot] = totals[(slot + distance * SAMPLES_PER_ITEM) % CHANNELS];
        }
#pragma unroll
        for (int slot = 0; slot < CHANNELS; ++slot) {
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
#pragma unroll
    for (int slot = 0; slot < CHANNELS; ++slot)
        scratch[item * CHANNELS + channel_of_slot(slot)] = totals[slot];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < WARPS * CHANNELS) {
        local uint* entries = scratch + item / CHANNELS * WARP_SIZE * CHANNELS + item % CHANNELS;
        uint total = 0;
        for (int lane = 0; lane < WARP_SIZE; ++lane)
            entries[lane * CHANNELS] = total += entries[lane * CHANNELS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int slot = 0; slot < CHANNELS; ++slot)
        totals[slot] = scratch[item * CHANNELS + channel_of_slot(slot)];
}
#endif

// Where the running total of the span's nth sample is kept. Transposed, so that neighbouring work-items
// use neighbouring banks; the same sample of the next work-item is at the next place.
int place(int n) {
    const int within_item = n & (SAMPLES_PER_ITEM - 1);
    return within_item * GROUP_SIZE + (n - within_item) / SAMPLES_PER_ITEM;
}

void publish_running_totals(const ColumnSums* sums, local uint* running, local uint* warp_totals,
                            local uint* scratch) {
    const int item = get_local_id(0);
    uint own[CHANNELS] = {0};
    uint prefix[SAMPLES_PER_ITEM];
#pragma unroll
    for (int s = 0; s < SAMPLES_PER_ITEM; ++s) prefix[s] = own[s % CHANNELS] += column_sum(sums, s);

    uint totals[CHANNELS];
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

    uint before_item[CHANNELS];
#pragma unroll
    for (int slot = 0; slot < CHANNELS; ++slot) {
        before_item[slot] = totals[slot] - own[slot];
#pragma unroll
        for (int warp = 0; warp < WARPS - 1; ++warp) {
            const uint total = warp_totals[channel_of_slot(slot) * WARPS + warp];
            before_item[slot] += warp < item / WARP_SIZE ? total : 0;
        }
    }
#pragma unroll
    for (int s = 0; s < SAMPLES_PER_ITEM; ++s)
        running[place(s) + item] = before_item[s % CHANNELS] + prefix[s];
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Continues the running totals past the image's sides as if it were mirrored there, so that no pixel
// outside it is ever loaded. `first` and `last` are where its outermost pixels start in the span.
void mirror_running_totals(local uint* running, int first, int last) {
#pragma unroll 1
    for (uint n = get_local_id(0); n < REACH; n += GROUP_SIZE) {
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

Samples window_means(local const uint* running, uint bias, uint reciprocal) {
    const int item = get_local_id(0);
    Samples means;
#pragma unroll
    for (int w = 0; w < WORDS_PER_ITEM; ++w) {
        uint products[4];
#pragma unroll
        for (int s = 4 * w; s < 4 * w + 4; ++s) {
            const uint sum = running[place(s + REACH) + item] - running[place(s - REACH - CHANNELS) + item];
            products[s % 4] = mul_hi(sum + bias, reciprocal);
        }
        const uint quotients = 0x40 + 0x11 * QUOTIENT_BYTE;
        means.words[w] = pick_bytes(pick_bytes(products[0], products[1], quotients),
                                    pick_bytes(products[2], products[3], quotients), 0x5410);
    }
    return means;
}

// For rows up to one past a single reflection, which spares mirror() its division.
uint mirrored_row(int y, int height) {
    return abs(height - 1 - (int)abs(height - 1 - (int)abs(y)));
}

// A group writes `strip_length` samples of each packed row, and reads `halo` more on either side.
__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) kernel void blur_gpu(
    global const uchar* restrict input, global uchar* restrict output, int row_length, int height, int halo,
    int strip_length, int band_height, uint bias, uint reciprocal) {
    local uint running[SPAN];
    local uint warp_totals[CHANNELS * WARPS] __attribute__((aligned(16)));
    local uint scratch[NVIDIA ? 1 : CHANNELS * GROUP_SIZE];

    const int span_start = (int)get_group_id(0) * strip_length - halo;
    const int in_span = get_local_id(0) * SAMPLES_PER_ITEM;
    const int x = span_start + in_span;
    const int count = x >= 0 && in_span < strip_length + 2 * halo ? row_length - x : 0;
    const bool writes = count > 0 && in_span >= halo && in_span < halo + strip_length;
    const bool touches_side = span_start < 0 || span_start + strip_length + 2 * halo > row_length;
    input += count > 0 ? x : 0;
    output += count > 0 ? x : 0;
#define LOAD_ROW(y) load_samples(input + (size_t)mirrored_row(y, height) * (uint)row_length, count)

    const int top = get_group_id(1) * band_height;
    const int bottom = min(top + band_height, height);
    ColumnSums sums = {{0}, {0}};
    if (count > 0) {
        const Samples nothing = {{0}};
        int y = top - RADIUS;
        // Rows are loaded in batches, so that they wait for memory together.
        for (; y + ROWS_PER_BATCH - 1 <= top + RADIUS; y += ROWS_PER_BATCH) {
            Samples rows[ROWS_PER_BATCH];
#pragma unroll
            for (int k = 0; k < ROWS_PER_BATCH; ++k) rows[k] = LOAD_ROW(y + k);
#pragma unroll
            for (int k = 0; k < ROWS_PER_BATCH; ++k) slide_down(&sums, rows[k], nothing);
        }
        for (; y <= top + RADIUS; ++y) slide_down(&sums, LOAD_ROW(y), nothing);
    }

    for (int y = top; y < bottom; ++y) {
        // Issued first and used last, these loads wait for memory while the row is worked on.
        const Samples entering = LOAD_ROW(y + RADIUS + 1);
        const Samples leaving = LOAD_ROW(y - RADIUS);
        publish_running_totals(&sums, running, warp_totals, scratch);
        if (touches_side) {
            mirror_running_totals(running, -span_start, row_length - CHANNELS - span_start);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (writes)
            store_samples(output + (size_t)y * (uint)row_length, count,
                          window_means(running, bias, reciprocal));
        slide_down(&sums, entering, leaving);
    }
}
