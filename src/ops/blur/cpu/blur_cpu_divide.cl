// From a row of integer window sums to its samples, exactly.

#undef IN_DOUBLES
#if SUM_BITS == 64 && defined(cl_khr_fp64)
#define IN_DOUBLES 1
#else
#define IN_DOUBLES 0
#endif

// From the quotients of biased sums.
#define AS_SAMPLES(quotients) (CONVERT(SAMPLE, quotients) ^ (Samples)(SAMPLE)BIAS)

#if IN_DOUBLES
// Of a whole number it may be the one before, if samples have 32 bits.
INLINE uint16 whole_parts(double16 numbers) {
    if (SAMPLE_BITS < 32) return as_uint16(convert_int16(numbers));
    return convert_uint16(as_ulong16(numbers - 0.5 + 0x1.8p52));
}

// Under 2^52.
INLINE double16 as_doubles(Sums sums) {
    return as_double16(sums | as_ulong(0x1p52)) - 0x1p52;
}
#endif

// As in blur_divide.cl, the estimate is exact or one too small. AVX2 has no instruction to convert unsigned
// or 64-bit lanes; these are the quickest ways round that.
INLINE Samples SIZED(divide)(Sums sums, Sums divisors, int round_to_nearest) {
    sums += divisors * (SUM)BIAS + (round_to_nearest ? divisors >> 1 : (Sums)0);
#if IN_DOUBLES
    const uint16 quotients =
        whole_parts(convert_double16(sums) * ((1 - 0x1p-40) / convert_double16(divisors)));
#elif SUM_BITS == 64
    const uint16 quotients =
        as_uint16(convert_int16(convert_float16(sums) * (0.999998f / convert_float16(divisors))));
#else
    const uint16 quotients = as_uint16(
        convert_int16(convert_float16(sums) * (0.999998f / convert_float16(convert_int16(divisors)))));
#endif
    const Sums estimate = CONVERT(SUM, quotients);
    return AS_SAMPLES(estimate - CONVERT(SUM, sums - estimate * divisors >= divisors));  // True is -1.
}

INLINE void SIZED(divide_by_estimates)(global SAMPLE* output, global const SUM* windows, long length,
                                       SUM area, int round_to_nearest, Row upcoming) {
#pragma unroll 1
    for (long i = 0; i < length; i += LANES) {
        FETCH_EARLY(upcoming + i);
        const Sums sums = SUMS_AT(windows + i);
        const Sums divisors = !WEIGHTED ? area : IS_ALPHA(SUM) ? (Sums)area : max(ALPHAS(sums), (Sums)1);
        SAMPLES_AT(output + i) = SIZED(divide)(sums, divisors, round_to_nearest);
    }
}

// divide_alike() takes whole vectors of windows with one area. It gives false where it leaves them to others.
#if IN_DOUBLES

// Doubles hold these sums exactly, and their quotients well enough to tell from the next integer.
INLINE bool fits_doubles(SUM area) {
    return area < (WEIGHTED ? 1ul << 52 : 1ul << 48) >> SAMPLE_BITS * (1 + WEIGHTED);
}

APART bool SIZED(divide_alike)(global SAMPLE* output, global const void* memory, long length, SUM area,
                               int round_to_nearest, Row upcoming) {
    global const SUM* windows = memory;
    if (!fits_doubles(area)) {
        // Where that takes a radius of over 30,000, it is not worth the time to compile.
        if (SAMPLE_BITS << WEIGHTED < 32) return false;
        SIZED(divide_by_estimates)(output, windows, length, area, round_to_nearest, upcoming);
        return true;
    }
    const double half_up = round_to_nearest ? 0.5 : 0;
#pragma unroll 1
    for (long i = 0; i < length; i += LANES) {
        FETCH_EARLY(upcoming + i);
        const double16 sums = as_doubles(SUMS_AT(windows + i) + area * BIAS);
#if WEIGHTED
        const double16 divisors = IS_ALPHA(SUM) ? (double16)area : max(ALPHAS(sums), (double16)1);
        const double16 means = (sums + divisors * half_up) / divisors;
#else
        const double share = 1.0 / area;
        // A quarter more keeps a whole quotient from being rounded to just below itself.
        const double16 means = sums * share + (half_up + share / 4);
#endif
        SAMPLES_AT(output + i) = AS_SAMPLES(whole_parts(means));
    }
    return true;
}

#elif SUM_BITS == 64 || WEIGHTED

APART bool SIZED(divide_alike)(global SAMPLE* output, global const void* windows, long length, SUM area,
                               int round_to_nearest, Row upcoming) {
    SIZED(divide_by_estimates)(output, windows, length, area, round_to_nearest, upcoming);
    return true;
}

#else

// mul_hi(), written so that PoCL finds the instruction for it.
INLINE Sums SIZED(high_halves)(Sums sums, Sums multiplier) {
#if SUM_BITS == 16
    return convert_ushort16(convert_uint16(sums) * convert_uint16(multiplier) >> 16);
#else
    const ulong8 pairs = as_ulong8(sums);
    const ulong8 by = as_ulong8(multiplier) & 0xffffffff;
    return as_uint16((pairs & 0xffffffff) * by >> 32 | ((pairs >> 32) * by & 0xffffffff00000000));
#endif
}

// Multiplies by scale / area, rounded down or up: one of the two is off by at most 2^shift / area, which is
// exact for every sum. Rounded down, it must multiply the sum plus one.
APART bool SIZED(divide_alike)(global SAMPLE* output, global const void* memory, long length, SUM area,
                               int round_to_nearest, Row upcoming) {
    global const SUM* windows = memory;
    const SUM shift = SUM_BITS - 1 - clz(area);
    const ulong scale = 1ul << (SUM_BITS + shift);
    const ulong rounded_down = (scale - 1) / area;
    const bool down = scale - rounded_down * area <= 1ul << shift;
#if SUM_BITS == 32 && SAMPLE_BITS == 8 && (defined(__FMA__) || defined(__ARM_FEATURE_FMA))
    if (area % 2 == 1 && area <= 255 * 255) {
        // Floats take half the instructions. About the middle of the range a mean is at most 128.5, so a
        // share of 24 bits leaves it within 0.5 / area of the truth, and with an odd area that is never
        // nearer to a tie.
        const float share = (int)((rounded_down + 128) >> 8) * as_float((127 - 24 - shift) << 23);
        const uint centre = area * (128 - BIAS) + (round_to_nearest ? 0 : area / 2);
#pragma unroll 1
        for (long i = 0; i < length; i += LANES) {
            FETCH_EARLY(upcoming + i);
            const float16 sums = convert_float16(as_int16(SUMS_AT(windows + i) - centre));
            // A float of 1.5 * 2^23 holds whole numbers in its last bits. Clamped, they are quicker to pack.
            const int16 means = as_int16(fma(sums, share, 0x1.8p23f)) - (as_int(0x1.8p23f) - 128);
            SAMPLES_AT(output + i) = AS_SAMPLES(clamp(means, 0, 255));
        }
        return true;
    }
#endif
    const SUM addend = area * BIAS + (round_to_nearest ? area / 2 : 0) + down;
    // Volatile, or the compiler widens it before the loop and then multiplies in lanes twice as wide.
    const volatile Sums multiplier = (SUM)(rounded_down + !down);
#pragma unroll 1
    for (long i = 0; i < length; i += LANES) {
        FETCH_EARLY(upcoming + i);
        SAMPLES_AT(output + i) =
            AS_SAMPLES(SIZED(high_halves)(SUMS_AT(windows + i) + addend, multiplier) >> shift);
    }
    return true;
}

#endif

#if GAPS
// Sixteen means of windows in which samples are missing. `present` is from 1 to `area`.
INLINE Samples JOIN(present_means_, COUNT)(global const SUM* windows, JOIN(COUNT, 16) present, uint area,
                                           int round_to_nearest) {
    const Sums divisors = CONVERT(SUM, present);
    const Sums sums = SUMS_AT(windows) + (divisors >> 1 & (Sums)(SUM)-round_to_nearest);
#if SUM_BITS == 16
    // With a half more, the quotient is further from any whole number than a float's error.
    const float16 dividends = convert_float16(convert_int16(sums + divisors * (SUM)BIAS)) + 0.5f;
    return AS_SAMPLES(convert_int16(dividends / convert_float16(convert_int16(present))));
#elif SUM_BITS == 32
    // About the middle of the samples' range, sums convert as signed. The nearest whole number to their
    // quotient, which a float of 2^23 or more holds in its last bits, is right or one too large.
    const uint middle = SIGNED ? 0 : 1u << (SAMPLE_BITS - 1);
    const uint16 centred = sums - divisors * middle;
    const float16 quotients = convert_float16(as_int16(centred)) / convert_float16(as_int16(divisors));
    const uint16 nearest = as_uint16(quotients + 0x1.8p23f) - as_uint(0x1.8p23f);
    return CONVERT(SAMPLE, nearest + middle - ((centred - nearest * divisors) >> 31));
#else
#if IN_DOUBLES
    if (fits_doubles(area)) {
        const double16 counts = convert_double16(convert_int16(present));
        return AS_SAMPLES(whole_parts((as_doubles(sums + divisors * BIAS) + 0.5) / counts));
    }
#endif
    return SIZED(divide)(sums, divisors, 0);
#endif
}
#endif
