// The mean filter shaped for a CPU, for a radius less than the width whose sums fit in 31 bits.
//
// A work-item walks down a band of whole rows, sixteen samples at a time. It keeps each column's vertical
// window sum in a row of scratch memory that stays in its core's cache, and slides a window along that.
//
// CHANNELS  1 to 4

#define LANES 16
#define LANE_NUMBERS (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

int16 load_samples(global const uchar* samples) {
    return convert_int16(vload16(0, samples));
}

void add_row(global int* columns, global const uchar* row, int length) {
    int i = 0;
    for (; i + LANES <= length; i += LANES) *(global int16*)(columns + i) += load_samples(row + i);
    for (; i < length; ++i) columns[i] += row[i];
}

void replace_row(global int* columns, global const uchar* entering, global const uchar* leaving, int length) {
    int i = 0;
    for (; i + LANES <= length; i += LANES) {
        *(global int16*)(columns + i) += load_samples(entering + i) - load_samples(leaving + i);
    }
    for (; i < length; ++i) columns[i] += entering[i] - leaving[i];
}

// Mirrors the column sums into the margins, and gives in its last lanes the window of the pixel before
// the row. That window lacks its leftmost column, for which the margin holds a zero.
int16 fill_margins(global int* columns, int length, int reach) {
    global int* last_pixel = columns + length - CHANNELS;
    int before_row[LANES] = {0};
    for (int distance = CHANNELS; distance <= reach; distance += CHANNELS) {
#pragma unroll
        for (int c = 0; c < CHANNELS; ++c) {
            columns[c - distance] = columns[c + distance];
            last_pixel[c + distance] = last_pixel[c - distance];
            before_row[LANES - CHANNELS + c] += columns[c + distance] + columns[c + distance - CHANNELS];
        }
    }
    return vload16(0, before_row);
}

// Each lane plus the earlier lanes of its channel.
int16 running_total(int16 values) {
#pragma unroll
    for (uint distance = CHANNELS; distance < LANES; distance *= 2) {
        values += shuffle2((int16)0, values, LANE_NUMBERS + (LANES - distance));
    }
    return values;
}

// `reciprocal` is a little under 1 / area, so the estimate is exact or one short.
uchar16 divide(int16 sums, int area, float reciprocal) {
    const int16 estimate = convert_int16(convert_float16(sums) * reciprocal);
    return convert_uchar16(estimate - (sums - estimate * area >= area));  // True is -1.
}

void average_row(global uchar* output, global int* columns, int length, int reach, int area, int bias,
                 float reciprocal) {
    int16 windows = fill_margins(columns, length, reach) + bias;
    for (int i = 0; i < length; i += LANES) {
        const int16 changes = vload16(0, columns + i + reach) - vload16(0, columns + i - reach - CHANNELS);
        windows = shuffle(windows, LANE_NUMBERS % CHANNELS + (LANES - CHANNELS)) + running_total(changes);
        const uchar16 means = divide(windows, area, reciprocal);
        if (i + LANES <= length) {
            vstore16(means, 0, output + i);
        } else {
            uchar tail[LANES];
            vstore16(means, 0, tail);
            for (int lane = 0; i + lane < length; ++lane) output[i + lane] = tail[lane];
        }
    }
}

// Each work-item has `scratch_length` sums: the row's, with `margin` or more on either side. Both are
// multiples of LANES.
kernel void blur_cpu(global const uchar* input, ulong input_stride, global uchar* output, ulong output_stride,
                     global int* scratch, int scratch_length, int margin, int row_length, int height,
                     int radius, int band_height, int bias, float reciprocal) {
    scratch += get_global_id(0) * scratch_length;
    for (int i = 0; i < scratch_length; i += LANES) *(global int16*)(scratch + i) = 0;
    global int* columns = scratch + margin;
    const int area = (2 * radius + 1) * (2 * radius + 1);
#define ROW(y) (input + mirror(y, height) * input_stride)

    const int top = get_global_id(0) * band_height;
    const int bottom = min(top + band_height, height);
    for (int y = top - radius; y <= top + radius; ++y) add_row(columns, ROW(y), row_length);
    for (int y = top; y < bottom; ++y) {
        if (y > top) replace_row(columns, ROW(y + radius), ROW(y - radius - 1), row_length);
        average_row(output + y * output_stride, columns, row_length, radius * CHANNELS, area, bias,
                    reciprocal);
    }
}
