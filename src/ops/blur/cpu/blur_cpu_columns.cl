// Sums the windows down the columns of integers. Each is the one before it, plus the row that enters and less
// the row that leaves.
//
// PRODUCT  a type that holds a sample times its alpha

// What samples add to their windows.
INLINE Sums SIZED(terms_of)(Samples samples) {
    if (!WEIGHTED) return CONVERT(SUM, samples);
    const Samples weights = IS_ALPHA(SAMPLE) ? (Samples)1 : ALPHAS(samples);
    return CONVERT(SUM, CONVERT(PRODUCT, samples) * CONVERT(PRODUCT, weights));
}

APART void SIZED(slide_columns)(global void* memory, const Source* restrict source, const Columns* columns,
                                Row entering, Row leaving, Row upcoming) {
    if (!entering && !leaving) return;
    global SUM* sums = memory;
    const Gaps gaps = source->gaps;
#pragma unroll 1
    for (Columns at = *columns; at.ahead > 0; at = next_vector(at)) {
        // Most vectors need none of the tests below. Bytes in 64 bits take a radius of over 2,000, which is
        // too rare to compile more loops for.
        const long plain = entering && SUM_BITS < 8 * SAMPLE_BITS ? (at.ahead - 1) / LANES * LANES : 0;
        global SUM* part = sums + at.in_sums;
        if (leaving) {
#pragma unroll 1
            for (long i = 0; i < plain; i += LANES) {
                FETCH_EARLY(upcoming + i);
                SUMS_AT(part + i) += SIZED(terms_of)(load_all(gaps, entering + at.in_row, i)) -
                                     SIZED(terms_of)(load_all(gaps, leaving + at.in_row, i));
            }
        } else {
#pragma unroll 1
            for (long i = 0; i < plain; i += LANES)
                SUMS_AT(part + i) += SIZED(terms_of)(load_all(gaps, entering + at.in_row, i));
        }
        at.in_row += plain, at.in_sums += plain, at.ahead -= plain;
        SUMS_AT(sums + at.in_sums) +=
            SIZED(terms_of)(load_some(&source->gaps, entering, at.in_row, at.ahead)) -
            SIZED(terms_of)(load_some(&source->gaps, leaving, at.in_row, at.ahead));
    }
}

APART void SIZED(add_totals)(global void* sums, const Columns* columns, global const void* totals) {
#pragma unroll 1
    for (Columns at = *columns; at.ahead > 0; at = next_vector(at))
        SUMS_AT((global SUM*)sums + at.in_sums) += SUMS_AT((global const SUM*)totals + at.in_row);
}
