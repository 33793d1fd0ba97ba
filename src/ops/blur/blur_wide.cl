// The mean filter with 64-bit sums, for what the shaped kernels leave: weighted alpha, and windows that
// are very large or larger than the image. It takes a block of rows at a time, in two passes.
//
// CHANNELS  1 to 4
// WEIGHTED  the last channel is alpha, and weighs the others

#define ALPHA (CHANNELS - 1)

// A window longer than the mirror's period holds the same places again and again, so it is summed as its
// first `places` places, each times how often it occurs.
typedef struct {
    int places;
    int whole_periods;
    int remainder;
} Window;

Window fold_window(int radius, int size) {
    const int length = 2 * radius + 1;
    const int period = max(2 * (size - 1), 1);
    const Window window = {min(length, period), length / period, length % period};
    return window;
}

ulong occurrences(Window window, int place) {
    return window.whole_periods + (place < window.remainder);
}

long weighed(global const uchar* pixel, int channel) {
    return WEIGHTED && channel != ALPHA ? pixel[channel] * pixel[ALPHA] : pixel[channel];
}

// Vertical window sums of the rows from `top` to `bottom`, `run` pixels wide for each work-item. Row y goes
// to row y % block_height of `columns`, where the block before has left the row to go on from.
kernel void blur_sum_columns(global const uchar* input, ulong input_stride, global ulong* columns, int width,
                             int height, int radius, int run, int top, int bottom, int block_height) {
    const int start = min((size_t)width, get_global_id(0) * run) * CHANNELS;
    const int end = min(width * CHANNELS, start + run * CHANNELS);
#define ROW(y) (input + mirror(y, height) * input_stride)
#define SUMS(y) (columns + (size_t)((y) % block_height) * width * CHANNELS)

    if (top == 0) {
        const Window window = fold_window(radius, height);
        for (int i = start; i < end; ++i) columns[i] = 0;
        for (int place = 0; place < window.places; ++place) {
            global const uchar* row = ROW(place - radius);
            for (int i = start; i < end; i += CHANNELS) {
                for (int c = 0; c < CHANNELS; ++c)
                    columns[i + c] += occurrences(window, place) * weighed(row + i, c);
            }
        }
    }
    for (int y = max(top, 1); y < bottom; ++y) {
        global const uchar* entering = ROW(y + radius);
        global const uchar* leaving = ROW(y - radius - 1);
        global const ulong* above = SUMS(y - 1);
        global ulong* sums = SUMS(y);
        for (int i = start; i < end; i += CHANNELS) {
#pragma unroll
            for (int c = 0; c < CHANNELS; ++c)
                sums[i + c] = above[i + c] + weighed(entering + i, c) - weighed(leaving + i, c);
        }
    }
}

// Slides a window along `run` pixels of one row of column sums, and divides.
kernel void blur_average_rows(global const ulong* columns, global uchar* output, ulong output_stride,
                              int width, int radius, int run, int top, int bottom, int round_to_nearest) {
    const int y = top + get_global_id(0);
    if (y >= bottom) return;
    const int start = get_global_id(1) * run;
    const int end = min(width, start + run);
    columns += get_global_id(0) * width * CHANNELS;
    output += y * output_stride;
#define COLUMN(x) (columns + mirror(x, width) * CHANNELS)

    const ulong area = (ulong)(2 * radius + 1) * (2 * radius + 1);
    const Window window = fold_window(radius, width);
    ulong sums[CHANNELS] = {0};
    for (int place = 0; place < window.places; ++place) {
        global const ulong* column = COLUMN(start - radius + place);
#pragma unroll
        for (int c = 0; c < CHANNELS; ++c) sums[c] += occurrences(window, place) * column[c];
    }
    for (int x = start; x < end; ++x) {
#pragma unroll
        for (int c = 0; c < CHANNELS; ++c) {
            // With no alpha in the window the colour's sum is zero too.
            const ulong divisor = WEIGHTED && c != ALPHA ? max(sums[ALPHA], 1UL) : area;
            output[x * CHANNELS + c] = (sums[c] + (round_to_nearest ? divisor / 2 : 0)) / divisor;
        }
        global const ulong* entering = COLUMN(x + radius + 1);
        global const ulong* leaving = COLUMN(x - radius);
#pragma unroll
        for (int c = 0; c < CHANNELS; ++c) sums[c] += entering[c] - leaving[c];
    }
}
