// Keys and weights in double precision, for LANES targets at once. A key grows with distance, and is rounded
// operation by operation as in measure.cpp: the squared distance, or on the sphere the haversine.
//
// LANES   1, or the length of the vectors that a CPU works on
// AXES    numbers in a site: its coordinates, or on the sphere longitude, latitude and the latitude's cosine
// SPHERE  1 for great circles

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
// PoCL would print that passing vectors wider than the registers changes the ABI, though no call leaves the
// program.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

// llvmpipe, which has one lane, needs everything inlined. With vectors that would only slow the build,
// as would inlining what runs seldom and is APART.
#if LANES == 1
#define INLINE static inline __attribute__((always_inline))
#define APART INLINE
#else
#define INLINE static inline
#define APART static __attribute__((noinline))
#endif
#define EACH(index, count) _Pragma("unroll") for (int index = 0; index < (count); ++index)

#if LANES == 1
typedef double Lanes;
typedef int Mask;

INLINE bool any_lane(Mask mask) {
    return mask != 0;
}

INLINE Lanes next_above(Lanes x) {
    return as_double(as_long(x) + 1);
}

INLINE Lanes next_below(Lanes x) {
    return as_double(as_long(x) - 1);
}
#else
typedef double8 Lanes;
typedef long8 Mask;

INLINE bool any_lane(Mask mask) {
    const long4 four = mask.lo | mask.hi;
    const long2 two = four.lo | four.hi;
    return (two.lo | two.hi) < 0;
}

// Both for finite numbers above 0; the first also for 0, the second also for infinity.
INLINE Lanes next_above(Lanes x) {
    return as_double8(as_long8(x) + 1);
}

INLINE Lanes next_below(Lanes x) {
    return as_double8(as_long8(x) - 1);
}
#endif

#define ALL(number) ((Lanes)(double)(number))
#define ENDLESS ALL(INFINITY)

// Below this a squared distance has lost digits to underflow.
#define LEAST_SQUARED_DISTANCE 0x1p-900

// One instruction on a CPU, which fmin and fmax are not.
INLINE Lanes lesser(Lanes a, Lanes b) {
    return a < b ? a : b;
}

INLINE Lanes greater(Lanes a, Lanes b) {
    return a > b ? a : b;
}

INLINE Lanes magnitude(Lanes x) {
    return greater(x, -x);
}

typedef struct {
    Lanes along[AXES];
} Site;

INLINE Site site_at(global const double* sites, size_t index) {
    Site site;
    EACH(axis, AXES) site.along[axis] = sites[AXES * index + axis];
    return site;
}

INLINE Lanes straight_key(const Site* a, const Site* b) {
    Lanes sum = (a->along[0] - b->along[0]) * (a->along[0] - b->along[0]);
    EACH(axis, AXES - 1) {
        const Lanes difference = a->along[axis + 1] - b->along[axis + 1];
        sum += difference * difference;
    }
    return sum;
}

#if SPHERE
// For angles within +-90.
INLINE Lanes series_sine(Lanes degrees) {
    const Lanes angle = degrees * (M_PI / 180);
    const Lanes square = angle * angle;
    Lanes sum = 1 / 51090942171709440000.0 * square;
    sum = (sum - 1 / 121645100408832000.0) * square;
    sum = (sum + 1 / 355687428096000.0) * square;
    sum = (sum - 1 / 1307674368000.0) * square;
    sum = (sum + 1 / 6227020800.0) * square;
    sum = (sum - 1 / 39916800.0) * square;
    sum = (sum + 1 / 362880.0) * square;
    sum = (sum - 1 / 5040.0) * square;
    sum = (sum + 1 / 120.0) * square;
    sum = (sum - 1 / 6.0) * square;
    return angle + angle * sum;
}

INLINE Lanes series_cosine(Lanes degrees) {
    return degrees == 0 ? ALL(1) : series_sine(90 - magnitude(degrees));
}

INLINE Lanes longitudes_apart(const Site* a, const Site* b) {
    const Lanes apart = magnitude(a->along[0] - b->along[0]);
    return apart > 180 ? (180 - magnitude(a->along[0])) + (180 - magnitude(b->along[0])) : apart;
}

INLINE Lanes haversine(const Site* a, const Site* b, Lanes degrees_north, Lanes degrees_east) {
    const Lanes north = series_sine(degrees_north * 0.5);
    const Lanes east = series_sine(degrees_east * 0.5);
    return north * north + (a->along[2] * b->along[2]) * (east * east);
}

INLINE Lanes haversine_to_antipode(const Site* a, const Site* b) {
    return haversine(a, b, a->along[1] + b->along[1], 180 - longitudes_apart(a, b));
}

INLINE Lanes key_between(const Site* a, const Site* b) {
    const Lanes key = haversine(a, b, a->along[1] - b->along[1], longitudes_apart(a, b));
    // So near 1 a haversine cannot tell distances apart.
    const Mask antipodal = key > 1 - 0x1p-24;
    if (!any_lane(antipodal)) return key;
    return antipodal ? 0x1p-23 / greater(haversine_to_antipode(a, b), ALL(0x1p-120)) : key;
}

// In the unit of small keys: the square of half the angle.
INLINE Lanes squared_distance(const Site* a, const Site* b, Lanes key) {
    // The series of asin(sqrt(key))^2 is exact within 400 km.
    const Lanes tail = 8 / 45.0 + key * (4 / 35.0 + key * (128 / 1575.0));
    const Lanes nearby = key + key * key * (1 / 3.0 + key * tail);
    const Mask distant = key > 0x1p-10;
    if (!any_lane(distant)) return nearby;
    // Past a quarter turn only the haversine to the antipode keeps every digit.
    Lanes rest = 1 - key;
    if (any_lane(key > 0.5)) rest = key > 0.5 ? haversine_to_antipode(a, b) : rest;
    const Lanes folded = asin(sqrt(lesser(key, rest)));
    const Lanes half_angle = key > 0.5 ? M_PI_2 - folded : folded;
    return distant ? half_angle * half_angle : nearby;
}
#else
INLINE Lanes key_between(const Site* a, const Site* b) {
    return straight_key(a, b);
}

INLINE Lanes squared_distance(const Site* a, const Site* b, Lanes key) {
    return key;
}
#endif

typedef struct {
    double half_power;
    int whole_power;  // The power where it is a small whole number, otherwise -1.
    double squared_smoothing;
    double negligible_ratio;
} Weighting;

INLINE Weighting weighting_of(double power, double squared_smoothing, double negligible_ratio) {
    const Weighting weighting = {power / 2, power <= 256 && power == (int)power ? (int)power : -1,
                                 squared_smoothing, negligible_ratio};
    return weighting;
}

// The samples with this key or more are together too light to matter beside the nearest.
INLINE Lanes negligible_key(Lanes nearest_squared, Weighting weighting) {
    const Lanes squared = nearest_squared * weighting.negligible_ratio +
                          weighting.squared_smoothing * (weighting.negligible_ratio - 1);
#if SPHERE
    // Only keys up to 1 are known to be no more than their squared distances.
    return squared > 1 ? ENDLESS : squared;
#else
    return squared;
#endif
}

// As a share of the nearest sample's weight, so that no power makes weights overflow or all vanish.
INLINE Lanes weight_at(Lanes squared, Lanes nearest_squared, Weighting weighting) {
    Lanes ratio = (nearest_squared + weighting.squared_smoothing) / (squared + weighting.squared_smoothing);
    if (weighting.whole_power == 2) return ratio;
    if (weighting.whole_power < 0) return exp2(weighting.half_power * log2(ratio));
    Lanes weight = 1;
    if (weighting.whole_power % 2 != 0) weight = sqrt(ratio);
    for (int bits = weighting.whole_power / 2; bits != 0; bits /= 2) {
        if (bits % 2 != 0) weight *= ratio;
        ratio *= ratio;
    }
    return weight;
}
