// Sums the windows along a line of integers. Each is the one before it, plus what enters and less what
// leaves. Sums may wrap round on the way.

// Swizzles, because PoCL runs shuffle() a lane at a time.
#define ZEROS(count) (JOIN(SUM, count))0
#define UP_1(v) (Sums)((SUM)0, v.s01234567, v.s89ab, v.scde)
#define UP_2(v) (Sums)(ZEROS(2), v.s01234567, v.s89ab, v.scd)
#define UP_3(v) (Sums)(ZEROS(3), v.s01234567, v.s89ab, v.sc)
#define UP_4(v) (Sums)(ZEROS(4), v.s01234567, v.s89ab)
#define UP_6(v) (Sums)(ZEROS(4), ZEROS(2), v.s01234567, v.s89)
#define UP_8(v) (Sums)(ZEROS(8), v.s01234567)
#define UP_12(v) (Sums)(ZEROS(8), ZEROS(4), v.s0123)

// The same within each half of a vector.
#define HALVES_UP_1(v) (Sums)((SUM)0, v.s0123, v.s456, (SUM)0, v.s89ab, v.scde)
#define HALVES_UP_2(v) (Sums)(ZEROS(2), v.s0123, v.s45, ZEROS(2), v.s89ab, v.scd)
#define HALVES_UP_3(v) (Sums)(ZEROS(3), v.s0123, v.s4, ZEROS(3), v.s89ab, v.sc)
#define HALVES_UP_4(v) (Sums)(ZEROS(4), v.s0123, ZEROS(4), v.s89ab)
#define HALVES_UP_6(v) (Sums)(ZEROS(4), ZEROS(2), v.s01, ZEROS(4), ZEROS(2), v.s89)

// AVX2 shifts cheaply only within 16 bytes, which is half a vector of 16-bit sums.
INLINE Sums running_total_by_halves(Sums values) {
    if (CHANNELS == 1) values += HALVES_UP_1(values);
    if (CHANNELS <= 2) values += HALVES_UP_2(values);
    if (CHANNELS == 3) values += HALVES_UP_3(values);
    values += CHANNELS == 3 ? HALVES_UP_6(values) : HALVES_UP_4(values);
    return values + (Sums)(ZEROS(8), CHANNELS == 1   ? values.s77777777
                                     : CHANNELS == 2 ? values.s67676767
                                     : CHANNELS == 3 ? values.s56756756
                                                     : values.s45674567);
}

// Each lane plus the earlier lanes of its channel.
INLINE Sums running_total(Sums values) {
    if (sizeof(SUM) == 2) return running_total_by_halves(values);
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
INLINE Sums last_of_channel(Sums values) {
    if (CHANNELS == 1) return values.sf;
    if (CHANNELS == 2) return values.sefefefefefefefef;
    if (CHANNELS == 3) return values.sdefdefdefdefdefd;
    return values.scdefcdefcdefcdef;
}

// In each lane, its channel's sum over `count` pixels.
INLINE Sums sum_pixels(global const Pixel* pixels, int count) {
    const int step = LANES / CHANNELS * CHANNELS;
    global const SUM* sums = pixels->channels;
    Sums total = 0;
    int ahead = count * CHANNELS;
    for (; ahead >= step; ahead -= step, sums += step) total += SUMS_AT(sums);
    const Sums lanes = CONVERT(SUM, LANE_NUMBERS);
    total = (lanes < (Sums)step ? total : (Sums)0) + (lanes < (Sums)ahead ? SUMS_AT(sums) : (Sums)0);
    total = running_total(total);
    return CHANNELS == 3 ? total.scdecdecdecdecdec : last_of_channel(total);
}

// What every window of a folded axis holds besides.
INLINE Sums sum_repeated_pixels(global const Pixel* row, Axis x) {
    if (x.edge_repeats == 0) return 0;
    Sums edges = sum_pixels(row, 1);
    if (x.size > 1) edges += sum_pixels(row + x.size - 1, 1);
    return edges * (SUM)x.edge_repeats + sum_pixels(row + 1, max(x.size - 2, 0)) * (SUM)x.inner_repeats;
}

INLINE void fetch_early(Upcoming rows, long i) {
    FETCH_EARLY(rows.entering + i);
    FETCH_EARLY(rows.leaving + i);
    FETCH_EARLY(rows.output + i);
}

// Sums the windows along a line, whose pixel -1 is zero.
APART void sum_windows(global SUM* windows, global const Pixel* line, Axis x, long length, Upcoming rows) {
    global const SUM* entering = line[2 * x.radius].channels;
    global const SUM* leaving = line[-1].channels;
    if (x.length == 3 && x.radius == 1) {
        // So few columns are quicker to add than to slide over.
        for (long i = 0; i < length; i += LANES) {
            fetch_early(rows, i);
            SUMS_AT(windows + i) = SUMS_AT(entering + i) + SUMS_AT(entering + i - CHANNELS) +
                                   SUMS_AT(entering + i - 2 * CHANNELS);
        }
        return;
    }
    Sums carried = sum_pixels(line, 2 * x.radius) + sum_repeated_pixels(line + x.radius, x);
    for (long i = 0; i < length; i += LANES) {
        fetch_early(rows, i);
        const Sums changes = running_total(SUMS_AT(entering + i) - SUMS_AT(leaving + i));
        SUMS_AT(windows + i) = carried + changes;
        // With three channels, each vector starts one channel later than the last.
        carried = (CHANNELS == 3 ? carried.s123156759ab9defd : carried) + last_of_channel(changes);
    }
}
