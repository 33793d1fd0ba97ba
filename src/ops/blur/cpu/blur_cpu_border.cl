// Extends a line past the image's sides. It holds a sum of `bytes` for each sample; for floats, of four rows
// at once.

#define COPY_PIXELS(type)                                                                                 \
    {                                                                                                     \
        typedef struct {                                                                                  \
            type channels[CHANNELS];                                                                      \
        } Pixel;                                                                                          \
        _Pragma("unroll 1") for (; count > 0; --count, to += outward, from += step) * (global Pixel*)to = \
            *(global const Pixel*)from;                                                                   \
    }

// Makes `count` pixels that follow `done` others past an edge; `outward` is a pixel's bytes, or their
// negative.
APART void extend_edge(global uchar* edge, long outward, const Axis* x, long done, long count, int bytes) {
    global uchar* to = edge + outward * (done + 1);
    const long step = x->period == 0 ? 0 : wraps(*x) ? outward : -outward;
    global const uchar* from =
        wraps(*x) ? to - outward * x->size : edge + step * (done + 1 + x->turn - x->period);
    if (x->empty_outside) {
        // Only floats overwrite their zeros.
        if (FLOATS != 0 && bytes == 32 && count > 0)
            clear(outward > 0 ? to : to + outward * (count - 1), count * CHANNELS * bytes);
    } else if (bytes == 4) {
        COPY_PIXELS(uint)
#if FLOATS
    } else {
        COPY_PIXELS(double4)
#else
    } else if (GAPS != 0 && bytes == 1) {
        COPY_PIXELS(uchar)
    } else if (bytes == 2) {
        COPY_PIXELS(ushort)
    } else {
        COPY_PIXELS(ulong)
#endif
    }
}

SELDOM void extend_line(global void* line, const Axis* x, const Tile* tile, int bytes) {
    const long pixel = bytes * CHANNELS;
    global uchar* first = (global uchar*)line + tile->before * pixel;
    global uchar* last = (global uchar*)line + (tile->width + 2 * x->radius - tile->after - 1) * pixel;
    // Further out than the image is wide, each end shows the other's extension.
#pragma unroll 1
    for (int done = 0; done < max(tile->before, tile->after); done += x->size - 1) {
        extend_edge(first, -pixel, x, done, min(x->size - 1, tile->before - done), bytes);
        extend_edge(last, pixel, x, done, min(x->size - 1, tile->after - done), bytes);
    }
}
