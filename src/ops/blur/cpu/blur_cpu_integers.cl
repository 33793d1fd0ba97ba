// The CPU-shaped mean filter of integers. Down the columns, as along the line, each window is the one before
// it, plus what enters and less what leaves.

APART void slide_columns(global SUM* sums, const Source* restrict source, Columns columns, Row entering,
                         Row leaving) {
    // Most vectors need none of load_rows()'s tests.
    const long plain = entering && leaving ? (columns.ahead - 1) / LANES * LANES : 0;
    for (long i = 0; i < plain; i += LANES) {
        SUMS_AT(sums + i) += terms_of(load_all(source->gaps, entering, columns.in_row + i)) -
                             terms_of(load_all(source->gaps, leaving, columns.in_row + i));
    }
    const Row rows[2] = {entering, leaving};
    const Columns rest = {columns.in_row + plain, plain, columns.ahead - plain, columns.wrapped};
    for (Columns at = rest; at.ahead > 0; at = next_vector(at)) {
        Samples samples[2];
        load_rows(samples, source, rows, 2, at);
        SUMS_AT(sums + at.in_sums) += terms_of(samples[0]) - terms_of(samples[1]);
    }
}

// `output` is the tile's first sample. `scratch` is a vector of zeros, the line, and as much for its windows.
APART void blur_tile(const Source* source, global SAMPLE* output, ulong output_stride, Axis x, Tile tile,
                     global SUM* scratch, global COUNT* counts, int line_length, int round_to_nearest) {
    const Axis y = source->y;
    global Pixel* line = (global Pixel*)(scratch + LANES);
    global SUM* windows = scratch + LANES + line_length;
    global SUM* sums = line[tile.before].channels;
    clear(scratch, LANES + line_length);
    add_repeated_rows(sums, source, tile.columns);
    add_rows(sums, source, tile.columns, tile.top - y.radius, tile.top + y.radius, 1);
#if GAPS
    start_counting(counts, line_length, source, tile);
#endif

    const Row left = source->samples + tile.columns.in_row;
    for (int row = tile.top; row < tile.bottom; ++row) {
        global SAMPLE* means = output + (row - tile.top) * output_stride;
        const Upcoming upcoming = {left + pixel_at(y, row + y.radius + 1) * source->stride,
                                   left + pixel_at(y, row - y.radius) * source->stride, means};
        slide_columns(sums, source, tile.columns, row_at(source, row + y.radius),
                      row > tile.top ? row_at(source, row - y.radius - 1) : 0);
        extend_line(line, x, tile);
        sum_windows(windows, line, x, tile.width * CHANNELS, upcoming);
#if GAPS
        store_present_means(means, windows, counts, line_length, source, x, tile, row, round_to_nearest);
#else
        divide_row(means, windows, x, tile, pixels_averaged(y, row), round_to_nearest);
#endif
    }
}

kernel void blur_integers(global const SAMPLE* input, ulong input_first, ulong input_stride,
                          global const uchar* mask, SAMPLE nodata, SAMPLE substitute, global SAMPLE* output,
                          ulong output_first, ulong output_stride, Axis x, Axis y, Tiling tiling, Table table,
                          global const void* totals, global void* scratch, global void* counts,
                          int round_to_nearest) {
    const Source source = {
        input + input_first, input_stride, y, totals, table, {input, mask, nodata, substitute}};
    const size_t own = get_global_id(0) * (LANES + 2 * tiling.line_length);
    for (int number = get_global_id(0); number < tiling.tiles; number += get_global_size(0)) {
        const Tile tile = tile_at(tiling, x, number);
        blur_tile(&source,
                  output + output_first + (tile.top - tiling.top) * output_stride + tile.left * CHANNELS,
                  output_stride, x, tile, (global SUM*)scratch + own, own_counts(counts, tiling),
                  tiling.line_length, round_to_nearest);
    }
}
