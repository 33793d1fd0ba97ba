// Sums the windows along a line of integers. Each is an earlier one, plus what has entered and less what has
// left since. Sums may wrap round on the way.

#ifndef EACH_LANE
// Clang's own shuffle, because PoCL runs OpenCL's a lane at a time.
#define EACH_LANE(f, n)                                                                                 \
    f(0, n), f(1, n), f(2, n), f(3, n), f(4, n), f(5, n), f(6, n), f(7, n), f(8, n), f(9, n), f(10, n), \
        f(11, n), f(12, n), f(13, n), f(14, n), f(15, n)

// The lanes that stand `distance` before those of `later`.
#define LANE_BEFORE(lane, distance) (16 + lane - (distance) % 16)
#define BEFORE(earlier, later, distance) \
    __builtin_shufflevector(earlier, later, EACH_LANE(LANE_BEFORE, distance))

// For each lane of the vector that starts so many samples before the line, its channel of a pixel.
#define CHANNEL_OF(lane, distance) ((48 + lane - distance) % CHANNELS)
#define SPREAD(pixel, distance) __builtin_shufflevector(pixel, pixel, EACH_LANE(CHANNEL_OF, distance))

// The changes over 16 or 24 samples are those over one pixel, doubled in steps. AVX2 is slow to shift by 8 or
// 24 bytes, so the step that would loads its changes again instead.
#define RELOADED ((CHANNELS == 3 ? 24 : 8) / (int)sizeof(SUM))
#define RELOADS (RELOADED % CHANNELS == 0 && RELOADED < LANES)
#define DOUBLE_SPAN(changes, earlier, k)                                \
    if (CHANNELS << k < LANES && CHANNELS << k != RELOADED) {           \
        const Sums before = BEFORE(earlier[k], changes, CHANNELS << k); \
        earlier[k] = changes;                                           \
        changes += before;                                              \
    }
#endif

// The window before the line's first, with what every window of a folded axis holds besides.
INLINE JOIN(SUM, 4) SIZED(window_before)(global const SUM* line, const Axis* x) {
    JOIN(SUM, 4) window = 0;
#pragma unroll 1
    for (long i = 0; i < 2 * x->radius; ++i) window += AT(JOIN(SUM, 4), line + i * CHANNELS);
    if (x->edge_repeats == 0) return window;
#pragma unroll 1
    for (long i = 0; i < x->size; ++i)
        window += AT(JOIN(SUM, 4), line + (x->radius + i) * CHANNELS) * (SUM)repeats_of(*x, i);
    return window;
}

// The line's pixel -1 is zero.
APART void SIZED(sum_windows)(global void* memory, global const void* line, const Axis* x, long length,
                              Row upcoming) {
    global SUM* windows = memory;
    global const SUM* entering = (global const SUM*)line + 2 * x->radius * CHANNELS;
    global const SUM* leaving = (global const SUM*)line - CHANNELS;
    if (sizeof(SUM) <= LEAST_SUM_BYTES && x->length == 3 && x->radius == 1) {
        // So few columns are quicker to add than to slide over.
#pragma unroll 1
        for (long i = 0; i < length; i += LANES) {
            FETCH_EARLY(upcoming + i);
            SUMS_AT(windows + i) = SUMS_AT(entering + i) + SUMS_AT(entering + i - CHANNELS) +
                                   SUMS_AT(entering + i - 2 * CHANNELS);
        }
        return;
    }
    // A window follows from the one 16 samples before it; with three channels 24, or 48 where that lies
    // across registers. A nearer one would make each vector wait for a shuffle of the last.
    const JOIN(SUM, 4) start = SIZED(window_before)(line, x);
    Sums last[3] = {SPREAD(start, 16), SPREAD(start, 32), SPREAD(start, 48)};
    Sums last_changes[2] = {0};
    Sums earlier[4] = {0};
    Sums reloaded = BEFORE((Sums)0, SUMS_AT(entering) - SUMS_AT(leaving), RELOADED);
#pragma unroll 1
    for (long i = 0; i < length; i += LANES) {
        FETCH_EARLY(upcoming + i);
        Sums changes = SUMS_AT(entering + i) - SUMS_AT(leaving + i);
        if (RELOADS) {
            changes += reloaded;
            reloaded = SUMS_AT(entering + i + LANES - RELOADED) - SUMS_AT(leaving + i + LANES - RELOADED);
        }
        DOUBLE_SPAN(changes, earlier, 0)
        DOUBLE_SPAN(changes, earlier, 1)
        DOUBLE_SPAN(changes, earlier, 2)
        DOUBLE_SPAN(changes, earlier, 3)
        const Sums before = CHANNELS != 3     ? last[0]
                            : sizeof(SUM) > 2 ? BEFORE(last[1], last[0], 8)
                                              : last[2] + BEFORE(last_changes[1], last_changes[0], 8);
        last_changes[1] = last_changes[0], last_changes[0] = changes;
        last[2] = last[1], last[1] = last[0];
        SUMS_AT(windows + i) = last[0] = before + changes;
    }
}
