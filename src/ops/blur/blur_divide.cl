// From the sums of a window to its sample, where the divisor changes from one to the next.
//
// DIVIDEND  for integers, a type that holds any window's sum

#if FLOATS

static SAMPLE quotient(SAMPLE sum, SAMPLE weight) {
    return weight == 0 ? 0 : sum / weight;
}

// From the sums of a window's terms and of their weights, to which `zeros` is added.
static SAMPLE present_mean(JOIN(SAMPLE, 2) sums, SAMPLE zeros) {
    const SAMPLE mean = quotient(sums.x, sums.y + zeros);
    // Rounding must not take the mean of finite values past the largest float.
    return isfinite(sums.x) && isinf(mean) ? copysign(LARGEST_FLOAT, mean) : mean;
}

#else

// The reciprocal is short by more than the roundings make up, and by far less than one part in 65,536. So
// of a quotient up to 65,535 the estimate is exact or one too small, and a larger one leaves such a quotient.
static uint estimate_quotient(DIVIDEND sum, DIVIDEND divisor) {
    return (float)sum * (0.999998f / (float)divisor);
}

// A divisor of 0 comes with a sum of 0, and gives 0.
static SAMPLE divide(DIVIDEND sum, DIVIDEND divisor, int round_to_nearest) {
    divisor = max(divisor, (DIVIDEND)1);
    sum += divisor * BIAS + (round_to_nearest ? divisor / 2 : 0);
    uint quotient = estimate_quotient(sum, divisor);
    if (SAMPLE_BITS > 16) quotient += estimate_quotient(sum - quotient * divisor, divisor);
    return (quotient + (sum - quotient * divisor >= divisor)) ^ BIAS;
}

#endif

// How many of the positions in the window at (column, row) the border `zero` fills.
static long zeros_in_window(Axis x, Axis y, int column, int row) {
    if (!x.empty_outside || x.shrinks) return 0;
    return (long)x.length * y.length - (long)pixels_shown(x, column) * pixels_shown(y, row);
}
