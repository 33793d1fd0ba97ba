// The weight of a sample from its squared distance, for LANES targets at once.
//
// REAL_BITS      32 or 64
// LANES          1, or the length of the vectors that a CPU works on
// WHOLE_POWER    the power where it is a whole number above 0; otherwise 0, and it comes at run time
// NVIDIA_PTX     1 to use NVIDIA's approximate instructions, which need scalar floats

#if REAL_BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define INLINE static inline __attribute__((always_inline))

// PoCL compiles whatever is inlined into a kernel three times over, so a CPU's kernels only call what is
// APART.
#if LANES == 1
#define APART INLINE
#else
#define APART static __attribute__((noinline))
#endif

#if LANES == 1
#define WITH_LANES(name) name
#define LOAD_LANES(address) (*(address))
#define STORE_LANES(value, address) (*(address) = (value))
#define ANY_LANE(condition) (condition)
#else
#define WITH_LANES(name) JOIN(name, LANES)
#define LOAD_LANES(address) WITH_LANES(vload)(0, address)
#define STORE_LANES(value, address) WITH_LANES(vstore)(value, 0, address)
#define ANY_LANE(condition) any(condition)
#endif

typedef WITH_LANES(REAL) Lanes;

#if NVIDIA_PTX
#define APPROXIMATE(name, instruction)                                      \
    INLINE float name(float x) {                                            \
        float result;                                                       \
        asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x)); \
        return result;                                                      \
    }
APPROXIMATE(reciprocal, "rcp")
APPROXIMATE(reciprocal_root, "rsqrt")
APPROXIMATE(log2_near_one, "lg2")
APPROXIMATE(exp2_near_zero, "ex2")
#else
INLINE Lanes reciprocal(Lanes x) {
    return 1 / x;
}

INLINE Lanes reciprocal_root(Lanes x) {
    return rsqrt(x);
}

// The series of 2 atanh(s) / ln 2: good to 1e-7 between the roots of 1/2 and 2.
INLINE Lanes log2_near_one(Lanes x) {
    const Lanes s = (x - 1) / (x + 1);
    const Lanes square = s * s;
    return s * (2.88539008f + square * (0.961796694f + square * (0.577078016f + square * 0.412198583f)));
}

// The series of exp(x ln 2): good to 2e-7 between -1/2 and 1/2.
INLINE Lanes exp2_near_zero(Lanes x) {
    const Lanes tail = 0.0555041087f + x * (0.00961812911f + x * (0.00133335581f + x * 0.000154035304f));
    return 1 + x * (0.693147181f + x * (0.240226507f + x * tail));
}
#endif

#if REAL_BITS == 64
INLINE Lanes raise(Lanes x, double exponent) {
    return exp2(exponent * log2(x));
}
#else
typedef WITH_LANES(int) IntLanes;

// x^exponent, saturating near the largest float; the result must not underflow. A float has too few digits
// for exponent * log2(x), so the product's whole part is taken out exactly before anything is rounded.
INLINE Lanes raise(Lanes x, float exponent) {
    const int octave_size = 1 << 23;
    const IntLanes octave = (WITH_LANES(as_int)(x) - as_int(M_SQRT1_2_F)) >> 23;
    const Lanes mantissa = WITH_LANES(as_float)(WITH_LANES(as_int)(x) - octave * octave_size);
    const Lanes octaves = WITH_LANES(convert_float)(octave);

    const float short_exponent = as_float(as_int(exponent) & ~0xfff);
    const Lanes exact = short_exponent * octaves;
    const Lanes rest = (exponent - short_exponent) * octaves + exponent * log2_near_one(mantissa);

    // Adding this rounds to a whole number, and leaves it in the low bits with a float's exponent bias.
    const float rounder = 0x1.8p23f + 127;
    const Lanes rounded = (exact + rest) + rounder;
    const IntLanes scale = min(WITH_LANES(as_int)(rounded), as_int(rounder) + 126) << 23;
    return WITH_LANES(as_float)(scale) * exp2_near_zero((exact - (rounded - rounder)) + rest);
}
#endif

INLINE Lanes weight_at(Lanes squared_distance, REAL power) {
#if WHOLE_POWER == 0
    return raise(squared_distance, -power / 2);
#else
    const bool even = WHOLE_POWER % 2 == 0;
    Lanes factor = even ? reciprocal(squared_distance) : reciprocal_root(squared_distance);
    Lanes weight = 1;
#pragma unroll
    for (int bits = even ? WHOLE_POWER / 2 : WHOLE_POWER; bits != 0; bits /= 2) {
        if (bits % 2 != 0) weight *= factor;
        factor *= factor;
    }
    return weight;
#endif
}
