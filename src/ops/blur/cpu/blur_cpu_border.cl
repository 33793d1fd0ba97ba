// Extends a line past the image's sides.

// A line holds a sum for each sample; for floats, of four rows at once.
#if LANES == 4
typedef double4 LineSum;
#else
typedef SUM LineSum;
#endif

typedef struct {
    LineSum channels[CHANNELS];
} Pixel;

// Makes `count` pixels that follow `done` others past an edge; `outward` is 1 or -1.
INLINE void extend_edge(global Pixel* edge, long outward, Axis x, long done, long count) {
    global Pixel* to = edge + outward * (done + 1);
    if (x.period == 0) {
        const Pixel nothing = {{0}};
        const Pixel shown = x.empty_outside ? nothing : *edge;
        for (long i = 0; i < count; ++i) to[outward * i] = shown;
    } else if (wraps(x)) {
        global const Pixel* from = to - outward * x.size;
        for (long i = 0; i < count; ++i) to[outward * i] = from[outward * i];
    } else {
        global const Pixel* from = edge - outward * (done + 1 + x.turn - x.period);
        for (long i = 0; i < count; ++i) to[outward * i] = from[-outward * i];
    }
}

APART void extend_line(global Pixel* line, Axis x, Tile tile) {
    global Pixel* last = line + tile.width + 2 * x.radius - tile.after - 1;
    // Further out than the image is wide, each end shows the other's extension.
    for (int done = 0; done < max(tile.before, tile.after); done += x.size - 1) {
        extend_edge(line + tile.before, -1, x, done, min(x.size - 1, tile.before - done));
        extend_edge(last, 1, x, done, min(x.size - 1, tile.after - done));
    }
}
