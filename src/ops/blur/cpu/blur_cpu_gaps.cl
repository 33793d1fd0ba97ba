// Counts the missing samples in each window of a tile, and divides its sum by the others. The counts' memory
// is a vector of zeros, a line, and as much for its windows.

#define Counts VECTOR(COUNT)
#define COUNTS_AT(address) AT(Counts, address)

// Counts a stretch of the entering row so many times, and takes back the leaving one.
INLINE void SIZED(slide_stretch)(global COUNT* counts, Gaps gaps, Row entering, COUNT times_in, Row leaving,
                                 COUNT times_out, long length) {
    long i = 0;
#pragma unroll 1
    for (; i + LANES <= length; i += LANES) {
        COUNTS_AT(counts + i) += (CONVERT(COUNT, MISSING_AT(gaps, entering + i)) & times_in) -
                                 (CONVERT(COUNT, MISSING_AT(gaps, leaving + i)) & times_out);
    }
#pragma unroll 1
    for (; i < length; ++i)
        counts[i] += is_missing(gaps, entering + i) * times_in - is_missing(gaps, leaving + i) * times_out;
}

APART void SIZED(slide_counts)(global void* memory, const Source* source, const Tile* tile, Row entering,
                               COUNT times, Row leaving) {
    if (!entering && !leaving) return;
    global COUNT* counts = (global COUNT*)memory + LANES + tile->before * CHANNELS;
    const Row in = entering ? entering : leaving;
    const Row out = leaving ? leaving : entering;
    Columns columns = tile->columns;
    const Columns wrapped = {0, columns.ahead, columns.wrapped, 0};
#pragma unroll 1
    for (int part = 0; part < 2; ++part, columns = wrapped) {
        SIZED(slide_stretch)
        (counts + columns.in_sums, source->gaps, in + columns.in_row, entering ? times : 0,
         out + columns.in_row, leaving != 0, columns.ahead);
    }
}

// Counts the first row's window, less its last row.
APART void SIZED(start_counting)(const Job* job, const Source* source, const Tile* tile,
                                 global void* counts) {
    const Axis y = source->y;
    clear(counts, (LANES + job->tiling.line_length) * sizeof(COUNT));
#pragma unroll 1
    for (int row = 0; y.edge_repeats != 0 && row < y.size; ++row) {
        if (repeats_of(y, row) != 0)
            SIZED(slide_counts)(counts, source, tile, row_at(source, row), repeats_of(y, row), 0);
    }
#pragma unroll 1
    for (int position = tile->top - y.radius; position < tile->top + y.radius; ++position)
        SIZED(slide_counts)(counts, source, tile, row_at(source, position), 1, 0);
}

// A tile's rows are given in turn, with a null output for one that is not wanted.
APART void SIZED(store_present_means)(const Job* job, const Source* source, const Tile* tile,
                                      global void* counts, global SAMPLE* output, global const void* sums,
                                      int row) {
    const Axis y = source->y;
    SIZED(slide_counts)
    (counts, source, tile, row_at(source, row + y.radius), 1,
     row > tile->top ? row_at(source, row - y.radius - 1) : 0);
    if (!output) return;

    const Gaps gaps = source->gaps;
    const Row own = source->samples + row * source->stride + tile->left * CHANNELS;
    global COUNT* line = (global COUNT*)counts + LANES;
    global COUNT* missing = line + job->tiling.line_length;
    const int length = tile->width * CHANNELS;
    extend_line(line, &job->x, tile, sizeof(COUNT));
    JOIN(sum_windows_, COUNT)(missing, line, &job->x, length, own);

    // Where the border shrinks a window, the samples that it lacks count as missing.
    const Axis x = job->x;
    const COUNT height = pixels_averaged(y, row);
    const int2 whole = whole_windows(x, *tile);
#pragma unroll 1
    for (int i = 0; x.shrinks && i < length; ++i) {
        if (i == whole.x && (i = whole.y) >= length) break;
        missing[i] += (x.length - pixels_averaged(x, tile->left + (uint)i / CHANNELS)) * height;
    }

#if FLOATS
    global const SAMPLE* windows = sums;
#else
    global const SUM* windows = sums;
#endif
    const COUNT area = x.length * height;
    const uint whole_area = x.length * y.length;
    const int round_to_nearest = job->round_to_nearest;
#pragma unroll 1
    for (long i = 0; i < length; i += LANES) {
        const Counts present = max(area - COUNTS_AT(missing + i), (Counts)1);
        const Samples means = JOIN(present_means_, COUNT)(windows + i, present, whole_area, round_to_nearest);
        if (LIKELY(i + LANES <= length)) {
            SAMPLES_AT(output + i) =
                select(AVOID_NODATA(gaps, means), SAMPLES_AT(own + i), MISSING_AT(gaps, own + i));
            continue;
        }
        const union {
            Samples all;
            SAMPLE each[LANES];
        } last = {means};
#pragma unroll 1
        for (int lane = 0; lane < length - i; ++lane) {
            OwnSample sample;
            load_own_sample(&sample, gaps, own + i + lane - gaps.input);
            output[i + lane] = result_for(gaps, sample, last.each[lane]);
        }
    }
}
