// The mean filter shaped for a CPU, for a radius less than the width whose sums fit in 31 bits.
//
// A work-item walks down a band of whole rows, sixteen samples at a time. It keeps each column's vertical
// window sum in a row of scratch memory that stays in its core's cache, and takes the windows from that.
//
// CHANNELS      1 to 4
// SMALL_RADIUS  the radius if it is 1 to 7, when sums fit in 16 bits; else 0

#define LANES 16

// Without AVX-512, Clang prints a note on calling conventions for every 16-wide call, inlined or not.
#ifdef __x86_64__
#pragma clang diagnostic ignored "-Wpsabi"
#endif

#if SMALL_RADIUS
#define SUM ushort
#define SUMS ushort16
#define convert_sums convert_ushort16
#else
#define SUM int
#define SUMS int16
#define convert_sums convert_int16
#endif

// Vectors at any address. PoCL splits vload16 and vstore16 into pieces, which doubles the time.
typedef struct __attribute__((packed)) {
    uchar16 lanes;
} LooseSamples;

typedef struct __attribute__((packed)) {
    SUMS lanes;
} LooseSums;

#define SAMPLES_AT(address) ((global LooseSamples*)(address))->lanes
#define SUMS_AT(address) ((global LooseSums*)(address))->lanes

void add_row(global SUM* columns, global const uchar* row, int length) {
    int i = 0;
    for (; i + LANES <= length; i += LANES) SUMS_AT(columns + i) += convert_sums(SAMPLES_AT(row + i));
    for (; i < length; ++i) columns[i] += row[i];
}

void replace_row(global SUM* columns, global const uchar* entering, global const uchar* leaving, int length) {
    int i = 0;
    for (; i + LANES <= length; i += LANES) {
        SUMS_AT(columns + i) +=
            convert_sums(SAMPLES_AT(entering + i)) - convert_sums(SAMPLES_AT(leaving + i));
    }
    for (; i < length; ++i) columns[i] += entering[i] - leaving[i];
}

void mirror_into_margins(global SUM* columns, int length, int reach) {
    global SUM* last_pixel = columns + length - CHANNELS;
    for (int distance = CHANNELS; distance <= reach; distance += CHANNELS) {
#pragma unroll
        for (int c = 0; c < CHANNELS; ++c) {
            columns[c - distance] = columns[c + distance];
            last_pixel[c + distance] = last_pixel[c - distance];
        }
    }
}

// The window of sample i, column by column.
int window_at(global const SUM* columns, int i, int reach) {
    int sum = 0;
    for (int offset = -reach; offset <= reach; offset += CHANNELS) sum += columns[i + offset];
    return sum;
}

#if SMALL_RADIUS

// So few columns are quicker to add than to slide over. The compiler divides by a multiplication.
void average_row(global uchar* output, global const SUM* columns, int length, int radius, int bias) {
    const ushort area = (2 * SMALL_RADIUS + 1) * (2 * SMALL_RADIUS + 1);
    int i = 0;
    for (; i + LANES <= length; i += LANES) {
        SUMS windows = (ushort)bias;
#pragma unroll
        for (int x = -SMALL_RADIUS; x <= SMALL_RADIUS; ++x) windows += SUMS_AT(columns + i + x * CHANNELS);
        SAMPLES_AT(output + i) = convert_uchar16(windows / area);
    }
    for (; i < length; ++i) output[i] = (window_at(columns, i, radius * CHANNELS) + bias) / area;
}

#else

// Swizzles, because PoCL runs shuffle() a lane at a time.
#define UP_1(v) (int16)(0, v.s01234567, v.s89ab, v.scde)
#define UP_2(v) (int16)(0, 0, v.s01234567, v.s89ab, v.scd)
#define UP_3(v) (int16)((int3)0, v.s01234567, v.s89ab, v.sc)
#define UP_4(v) (int16)((int4)0, v.s01234567, v.s89ab)
#define UP_6(v) (int16)((int4)0, 0, 0, v.s01234567, v.s89)
#define UP_8(v) (int16)((int8)0, v.s01234567)
#define UP_12(v) (int16)((int8)0, (int4)0, v.s0123)

// Each lane plus the earlier lanes of its channel.
int16 running_total(int16 values) {
#if CHANNELS == 3
    values += UP_3(values);
    values += UP_6(values);
    return values + UP_12(values);
#else
    if (CHANNELS == 1) values += UP_1(values);
    if (CHANNELS != 4) values += UP_2(values);
    values += UP_4(values);
    return values + UP_8(values);
#endif
}

// For each lane of the next vector, this one's last lane of the same channel.
int16 last_of_channel(int16 values) {
    if (CHANNELS == 1) return values.sf;
    if (CHANNELS == 2) return values.sefefefefefefefef;
    if (CHANNELS == 3) return values.sdefdefdefdefdefd;
    return values.scdefcdefcdefcdef;
}

// The reciprocal is short by more than three float roundings make up, and by far less than one part
// in 256. So the estimate is exact or one too small.
uchar16 divide(int16 sums, int area) {
    const int16 estimate = convert_int16(convert_float16(sums) * (0.99999f / area));
    return convert_uchar16(estimate - (sums - estimate * area >= area));  // True is -1.
}

// Each window is the one before it, plus the column that enters and less the one that leaves.
void average_row(global uchar* output, global const SUM* columns, int length, int radius, int bias) {
    const int area = (2 * radius + 1) * (2 * radius + 1);
    const int reach = radius * CHANNELS;
    global const int* entering = columns + reach;
    global const int* leaving = columns - reach - CHANNELS;

    int before[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        before[lane] =
            lane < CHANNELS ? window_at(columns, lane - CHANNELS, reach) + bias : before[lane - CHANNELS];
    }
    int16 carried = vload16(0, before);
    int i = 0;
    for (; i + LANES <= length; i += LANES) {
        const int16 windows = carried + running_total(SUMS_AT(entering + i) - SUMS_AT(leaving + i));
        SAMPLES_AT(output + i) = divide(windows, area);
        carried = last_of_channel(windows);
    }
    vstore16(carried, 0, before);
    for (int lane = 0; i < length; ++i, ++lane) {
        output[i] = (before[lane % CHANNELS] += entering[i] - leaving[i]) / area;
    }
}

#endif

// Each work-item has `scratch_length` sums: the row's, with `margin` on either side for radius + 1 pixels.
kernel void blur_cpu(global const uchar* input, ulong input_stride, global uchar* output, ulong output_stride,
                     global SUM* scratch, int scratch_length, int margin, int row_length, int height,
                     int radius, int band_height, int bias) {
    scratch += get_global_id(0) * scratch_length;
    for (int i = 0; i < scratch_length; ++i) scratch[i] = 0;
    global SUM* columns = scratch + margin;
#define ROW(y) (input + mirror(y, height) * input_stride)

    const int top = get_global_id(0) * band_height;
    const int bottom = min(top + band_height, height);
    for (int y = top - radius; y <= top + radius; ++y) add_row(columns, ROW(y), row_length);
    for (int y = top; y < bottom; ++y) {
        if (y > top) replace_row(columns, ROW(y + radius), ROW(y - radius - 1), row_length);
        mirror_into_margins(columns, row_length, radius * CHANNELS);
        average_row(output + y * output_stride, columns, row_length, radius, bias);
    }
}
