// The types and the arithmetic of every scan. An array is cut into tiles, which are summed as shallow trees;
// only the totals of tiles form long chains, and those keep their rounding errors.
//
// INPUT, RESULT                  the arrays' elements; a half comes as its bits
// INPUT_IS_HALF, RESULT_IS_HALF
// SUM, SUM_IS_FLOATING           what they are added in. Integers are unsigned, so that they may wrap.

typedef VECTOR(INPUT) Inputs;
typedef VECTOR(SUM) Sums;
typedef VECTOR(RESULT) Results;

Sums to_sums(Inputs inputs) {
#if INPUT_IS_HALF
    return CONVERT(SUM, VECTOR(vload_half)(0, (const half*)&inputs));
#else
    return CONVERT(SUM, inputs);
#endif
}

Results to_results(Sums sums) {
#if RESULT_IS_HALF
    Results bits;
    VECTOR(vstore_half)(sums, 0, (half*)&bits);
    return bits;
#else
    return CONVERT(RESULT, sums);
#endif
}

// The vector that starts at element `at`, with zeros from `count` on.
Sums load_guarded(global const INPUT* input, uint at, uint count) {
    INPUT lanes[LANES];
#pragma unroll
    for (uint k = 0; k < LANES; ++k) lanes[k] = at + k < count ? input[at + k] : 0;
    return to_sums(VECTOR(vload)(0, lanes));
}

void store_guarded(Sums sums, global RESULT* output, uint at, uint count) {
    RESULT lanes[LANES];
    VECTOR(vstore)(to_results(sums), 0, lanes);
#pragma unroll
    for (uint k = 0; k < LANES; ++k) {
        if (at + k < count) output[at + k] = lanes[k];
    }
}

#if SUM_IS_FLOATING

// A rounded sum, and what rounding has left out of it.
typedef JOIN(SUM, 2) Total;

Total to_total(SUM sum) {
    return (Total)(sum, 0);
}

SUM rounded(Total total) {
    return total.x;
}

// Knuth's two-sum. The error of an infinite sum would be a NaN.
Total add(Total a, Total b) {
    const SUM sum = a.x + b.x;
    if (!isfinite(sum)) return to_total(sum);
    const SUM b_part = sum - a.x;
    const SUM error = ((a.x - (sum - b_part)) + (b.x - b_part)) + (a.y + b.y);
    const SUM nearest = sum + error;
    return (Total)(nearest, error - (nearest - sum));
}

#else

typedef SUM Total;

Total to_total(SUM sum) {
    return sum;
}

SUM rounded(Total total) {
    return total;
}

Total add(Total a, Total b) {
    return a + b;
}

#endif

// A long array is scanned in rounds. Each leaves the total so far in one of two places, by turns, since some
// of its groups may not yet have read the last round's.
Total carried_into(uint round, global const SUM* carries) {
    return round == 0 ? to_total(0) : ((global const Total*)carries)[(round - 1) & 1];
}

void carry_out_of(uint round, global SUM* carries, Total total) {
    ((global Total*)carries)[round & 1] = total;
}
