// Counts the missing samples in each window of a tile, and divides its sum by the others. It comes after
// blur_cpu_count_names.cl, so Sums are counts here.

// Counts a stretch of the entering row so many times, and takes back the leaving one.
INLINE void slide_stretch(global COUNT* counts, Gaps gaps, Row entering, COUNT times_in, Row leaving,
                          COUNT times_out, long length) {
    long i = 0;
    for (; i + LANES <= length; i += LANES) {
        SUMS_AT(counts + i) += (CONVERT(COUNT, missing_at(gaps, entering, i)) & times_in) -
                               (CONVERT(COUNT, missing_at(gaps, leaving, i)) & times_out);
    }
#pragma unroll 1
    for (; i < length; ++i)
        counts[i] += is_missing(gaps, entering + i) * times_in - is_missing(gaps, leaving + i) * times_out;
}

APART void slide_counts(global COUNT* counts, const Source* source, Columns columns, Row entering,
                        COUNT times, Row leaving) {
    if (!entering && !leaving) return;
    const Row in = entering ? entering : leaving;
    const Row out = leaving ? leaving : entering;
    const Columns wrapped = {0, columns.ahead, columns.wrapped, 0};
#pragma unroll 1
    for (int part = 0; part < 2; ++part, columns = wrapped) {
        slide_stretch(counts + columns.in_sums, source->gaps, in + columns.in_row, entering ? times : 0,
                      out + columns.in_row, leaving != 0, columns.ahead);
    }
}

// Counts the first row's window, less its last row.
APART void start_counting(global COUNT* counts, int line_length, const Source* source, Tile tile) {
    const Axis y = source->y;
    clear(counts, LANES + line_length);
    counts += LANES + tile.before * CHANNELS;
    for (int row = 0; y.edge_repeats != 0 && row < y.size; ++row) {
        if (repeats_of(y, row) != 0)
            slide_counts(counts, source, tile.columns, row_at(source, row), repeats_of(y, row), 0);
    }
    for (int position = tile.top - y.radius; position < tile.top + y.radius; ++position)
        slide_counts(counts, source, tile.columns, row_at(source, position), 1, 0);
}

// Samples `i` to `end`, where the windows' areas differ or less than a vector is left. `own` are the input's
// samples in the output's place.
APART void store_each(global SAMPLE* output, global const WindowSum* windows, global const COUNT* missing,
                      const Gaps* gaps, Row own, int i, int end, Axis x, int left, COUNT height,
                      uint whole_area, int round_to_nearest) {
    for (; i < end; i += LANES) {
        const Sums areas = CONVERT(COUNT, widths_averaged(x, left, i)) * height;
        const Sums present = max(areas - SUMS_AT(missing + i), (Sums)1);
        const union {
            Samples all;
            SAMPLE each[LANES];
        } means = {present_means(windows + i, present, whole_area, round_to_nearest)};
#pragma unroll 1
        for (int lane = 0; lane < min(LANES, end - i); ++lane) {
            OwnSample sample;
            load_own_sample(&sample, *gaps, own + i + lane - gaps->input);
            output[i + lane] = result_for(*gaps, sample, means.each[lane]);
        }
    }
}

APART void store_present_means(global SAMPLE* output, global const WindowSum* windows, global COUNT* counts,
                               int line_length, const Source* source, Axis x, Tile tile, int row,
                               int round_to_nearest) {
    const Axis y = source->y;
    global Pixel* line = (global Pixel*)(counts + LANES);
    slide_counts(line[tile.before].channels, source, tile.columns, row_at(source, row + y.radius), 1,
                 row > tile.top ? row_at(source, row - y.radius - 1) : 0);
    if (!output) return;

    const Gaps gaps = source->gaps;
    const Row own = source->samples + row * source->stride + tile.left * CHANNELS;
    const Upcoming upcoming = {own, own, output};
    const int length = tile.width * CHANNELS;
    global COUNT* missing = counts + LANES + line_length;
    extend_line(line, x, tile);
    sum_windows(missing, line, x, length, upcoming);

    const COUNT height = pixels_averaged(y, row);
    const COUNT area = x.length * height;
    const uint whole_area = x.length * y.length;
    const int2 whole = whole_windows(x, tile);
    store_each(output, windows, missing, &source->gaps, own, 0, whole.x, x, tile.left, height, whole_area,
               round_to_nearest);
    for (long i = whole.x; i < whole.y; i += LANES) {
        const Sums present = max(area - SUMS_AT(missing + i), (Sums)1);
        const Samples means = present_means(windows + i, present, whole_area, round_to_nearest);
        SAMPLES_AT(output + i) =
            select(AVOID_NODATA(gaps, means), SAMPLES_AT(own + i), missing_at(gaps, own, i));
    }
    store_each(output, windows, missing, &source->gaps, own, whole.y, length, x, tile.left, height,
               whole_area, round_to_nearest);
}
