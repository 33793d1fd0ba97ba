// What every blur kernel starts with: the kind of its samples, and which of them are missing.
//
// SAMPLE       an integer of up to 32 bits, float or double
// SAMPLE_BITS
// FLOATS       it is float or double
// SIGNED       it is a signed integer
// CHANNELS     1 to 4
// WEIGHTED     the last channel is alpha, and weighs the others
// NODATA       samples of one value are missing
// NAN_NODATA   that value is NaN
// MASKED       samples are missing where a mask is not 0

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#define ALPHA (CHANNELS - 1)

// Signed samples are summed in two's complement. With this much more for each, a sum divides as unsigned.
#define BIAS (SIGNED ? 1u << (SAMPLE_BITS - 1) % 32 : 0u)

#if SAMPLE_BITS == 64
#define LARGEST_FLOAT DBL_MAX
#else
#define LARGEST_FLOAT FLT_MAX
#endif

#if NODATA || MASKED
#define GAPS 1
#else
#define GAPS 0
#endif

// These two take vectors too.
#if NAN_NODATA
#define IS_NODATA(gaps, samples) isnan(samples)
#elif NODATA
#define IS_NODATA(gaps, samples) ((samples) == (gaps).nodata)
#else
#define IS_NODATA(gaps, samples) 0
#endif
#if NODATA && !NAN_NODATA
#define AVOID_NODATA(gaps, means) ((means) == (gaps).nodata ? (gaps).substitute : (means))
#else
#define AVOID_NODATA(gaps, means) (means)
#endif

// What tells the missing samples from those that are present.
typedef struct {
    global const SAMPLE* input;
    global const uchar* mask;  // Laid out as the input is.
    SAMPLE nodata;
    SAMPLE substitute;  // Stands for a mean that equals nodata.
} Gaps;

static global const uchar* mask_of(Gaps gaps, global const SAMPLE* sample) {
    return gaps.mask + (sample - gaps.input);
}

static bool is_marked_missing(Gaps gaps, global const SAMPLE* sample, global const uchar* mask) {
    const bool masked = MASKED ? *mask != 0 : false;
    return masked | IS_NODATA(gaps, *sample);
}

static bool is_missing(Gaps gaps, global const SAMPLE* sample) {
    return is_marked_missing(gaps, sample, mask_of(gaps, sample));
}

// The input in the place of a result. A missing sample is its own result.
typedef struct {
    SAMPLE value;
    uchar mask;
} OwnSample;

// Mesa 25 miscompiles `array[i] = function_returning_struct()`.
static void load_own_sample(OwnSample* own, Gaps gaps, size_t i) {
    own->value = GAPS ? gaps.input[i] : 0;
    own->mask = MASKED ? gaps.mask[i] : 0;
}

static SAMPLE result_for(Gaps gaps, OwnSample own, SAMPLE mean) {
    const bool missing = (own.mask != 0) | IS_NODATA(gaps, own.value);
    return missing ? own.value : AVOID_NODATA(gaps, mean);
}
