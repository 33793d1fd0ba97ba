// Which bin an element is in. Arithmetic only guesses; the answer comes from comparing integers with
// thresholds that the host has worked out, so it depends on no device's rounding or treatment of subnormal
// numbers.
//
// BITS         the unsigned integer of an element's size, as which the array is read
// KEY          uint, or ulong for elements of 8 bytes
// IS_FLOATING, IS_SIGNED
// ELEMENT_SIZE
// CAN_GUESS    0 for doubles on a device that lacks them

typedef VECTOR(BITS) Elements;
typedef VECTOR(KEY) Keys;
typedef VECTOR(float) Floats;
typedef VECTOR(uint) Indices;

// As Binning in binning.hpp.
typedef struct {
    KEY lowest;
    KEY span;
    BITS origin;  // The element whose key is `lowest`.
    float scale;
    float bias;
    uint last;
    uint first_step;
} Search;

#define SEARCH_PARAMETERS \
    KEY lowest, KEY span, BITS origin, float scale, float bias, uint last, uint first_step
#define SEARCH_ARGUMENTS lowest, span, origin, scale, bias, last, first_step

#define SIGN_BIT ((KEY)1 << (8 * ELEMENT_SIZE - 1))

// Unsigned integers in the order of the elements' values, with NaNs beyond the infinities.
Keys keys_of(Elements elements) {
    const Keys bits = CONVERT(KEY, elements);
#if IS_FLOATING
    const Keys if_negative = (KEY)0 - (bits >> (8 * ELEMENT_SIZE - 1));
    return bits ^ (SIGN_BIT | (if_negative & (SIGN_BIT - 1)));
#else
    return IS_SIGNED ? bits ^ SIGN_BIT : bits;
#endif
}

#if ELEMENT_SIZE == 2
#define VALUES_OF(elements) VECTOR(vload_half)(0, (const half*)&elements)
#elif ELEMENT_SIZE == 4
#define VALUES_OF(elements) VECTOR(as_float)(elements)
#else
#define VALUES_OF(elements) VECTOR(as_double)(elements)
#endif

// How far each element lies above the lowest that counts.
Floats distances_of(Elements elements, Keys offsets, Elements origin) {
#if !CAN_GUESS
    return 0;
#elif IS_FLOATING
    return CONVERT(float, VALUES_OF(elements) - VALUES_OF(origin));
#else
    return CONVERT(float, offsets);
#endif
}

#if LANES == 4
#define GATHER(table, at) (Keys)(table[at.s0], table[at.s1], table[at.s2], table[at.s3])
#else
#define GATHER(table, at)                                                                                    \
    (Keys)(table[at.s0], table[at.s1], table[at.s2], table[at.s3], table[at.s4], table[at.s5], table[at.s6], \
           table[at.s7])
#endif

// Each element's bin, or `last + 1` if it is in none.
Indices bins_of(Elements elements, const Search* search, global const KEY* thresholds) {
    const Keys offsets = keys_of(elements) - search->lowest;
    Floats guesses = distances_of(elements, offsets, (Elements)search->origin) * search->scale + search->bias;
    guesses = guesses > 0 ? guesses : 0;  // Also for a NaN.
    guesses = guesses < (float)search->last ? guesses : (float)search->last;
    Indices bins = min(CONVERT(uint, CONVERT(int, guesses)), search->last);
    for (uint step = search->first_step; step > 0; step /= 2) {
        const Indices probes = min(bins + step, search->last);
        bins = CONVERT(int, GATHER(thresholds, probes) <= offsets) ? probes : bins;
    }
    return CONVERT(int, offsets <= search->span) ? bins : search->last + 1;
}

// Adds to a count of 64 bits with atomics of 32, which every device has.
void add_to_count(volatile global uint* counts, uint bin, uint amount) {
#ifdef __ENDIAN_LITTLE__
    const uint low = 2 * bin;
#else
    const uint low = 2 * bin + 1;
#endif
    if (amount != 0 && atomic_add(counts + low, amount) > UINT_MAX - amount) atomic_inc(counts + (low ^ 1));
}
