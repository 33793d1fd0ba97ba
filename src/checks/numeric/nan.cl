// The tests of floats. A NaN or an infinity is called special. They look at bits, through a mask that holds
// the hidden parameter `zero`: a compiler that was promised finite numbers would drop any test that it
// understood.

// By the bytes of a half, a float or a double.
#define __CLARION_INFINITY(size) ((size) == 2 ? 0x7c00UL : (size) == 4 ? 0x7f800000UL : 0x7ffUL << 52)
#define __CLARION_MAGNITUDE(size) (~0UL >> (65 - 8 * (size)))

// The origin of one lane of an operation's result. If that was made here, the operands are recorded, though
// it may never be stored.
__CLARION_NOINLINE uint __clarion_trace_lane(__global uint* report, uint launch, size_t order, uint site,
                                             uint lane, uint size, ulong result, ulong a, ulong b, ulong c,
                                             uint of_a, uint of_b, uint of_c) {
    const ulong infinity = __CLARION_INFINITY(size), magnitude = __CLARION_MAGNITUDE(size);
    if ((result & magnitude) < infinity) return 0;
    const bool is_infinity = (result & magnitude) == infinity;

    // An operand that is a NaN explains a NaN. An infinity that was made explains either.
    const ulong x = a & magnitude, y = b & magnitude, z = c & magnitude;
    if (!is_infinity && max(max(x, y), z) > infinity)
        return max(max(x > infinity ? of_a : 0, y > infinity ? of_b : 0), z > infinity ? of_c : 0);
    const uint inherited =
        max(max(x == infinity ? of_a : 0, y == infinity ? of_b : 0), z == infinity ? of_c : 0);
    if (is_infinity ? max(max(x, y), z) >= infinity : inherited > __CLARION_SHARED) return inherited;

    // A correct kernel may make and discard millions, so only one that would be shown costs an atomic.
    const uint kind = is_infinity ? __CLARION_MADE_INFINITY : __CLARION_MADE_NAN;
    __global const __clarion_tally* tally =
        (__global __clarion_tally*)((__global __clarion_report_head*)report + 1) +
        site * __CLARION_FAULT_KINDS + kind;
    if (tally->count_low == 0 || order < UINT_MAX - tally->best_rank)
        __clarion_count_operands(report, launch, order, site, kind, lane, size, a, b, c);
    return __CLARION_ORIGIN(site, is_infinity);
}

// These take the bits of floats, since a special float is undefined as an argument where all are finite.
#define __CLARION_FOR_BITS(U, n, lanes)                                                                     \
    __CLARION_NOINLINE __attribute__((overloadable)) uint __clarion_trace(                                  \
        __global uint* report, uint launch, size_t order, uint site, U##n result, U##n a, U##n b, U##n c,   \
        uint of_a, uint of_b, uint of_c) {                                                                  \
        const union {                                                                                       \
            U##n whole;                                                                                     \
            U lane[lanes];                                                                                  \
        } r = {result}, x = {a}, y = {b}, z = {c};                                                          \
        uint origin = 0;                                                                                    \
        for (uint i = 0; i < lanes; ++i)                                                                    \
            origin = max(origin, __clarion_trace_lane(report, launch, order, site, i, sizeof(U), r.lane[i], \
                                                      x.lane[i], y.lane[i], z.lane[i], of_a, of_b, of_c));  \
        return origin;                                                                                      \
    }                                                                                                       \
    __CLARION_NOINLINE __attribute__((overloadable)) U __clarion_largest_bits(U##n bits) {                  \
        const union {                                                                                       \
            U##n whole;                                                                                     \
            U lane[lanes];                                                                                  \
        } x = {bits};                                                                                       \
        U largest = 0;                                                                                      \
        for (uint i = 0; i < lanes; ++i) {                                                                  \
            if ((U)(x.lane[i] << 1) > (U)(largest << 1)) largest = x.lane[i];                               \
        }                                                                                                   \
        return largest;                                                                                     \
    }

// T is a float's type, S that of one lane, and U and L those of their bits.
#define __CLARION_FOR_FLOATS(T, S, U, L)                                                                     \
    __CLARION_OVERLOAD U __clarion_bits(T x) {                                                               \
        return as_##U(x);                                                                                    \
    }                                                                                                        \
    __CLARION_OVERLOAD bool __clarion_is_special(T x, uint zero) {                                           \
        return __clarion_any((~as_##U(x) & (U)((L)__CLARION_INFINITY(sizeof(S)) | zero)) == (U)0);           \
    }                                                                                                        \
    __CLARION_OVERLOAD T __clarion_disguised(T x, uint zero) {                                               \
        return as_##T((U)(as_##U(x) ^ (U)zero));                                                             \
    }                                                                                                        \
    __CLARION_OVERLOAD S __clarion_largest(T x) {                                                            \
        return as_##S(__clarion_largest_bits(as_##U(x)));                                                    \
    }                                                                                                        \
    /* An infinity where rounding to the nearest half gives one. */                                          \
    __CLARION_OVERLOAD T __clarion_in_half(T x) {                                                            \
        const U magnitude = as_##U(x) & (U)__CLARION_MAGNITUDE(sizeof(S));                                   \
        const U infinite = (as_##U(x) ^ magnitude) | max(magnitude, (U)__CLARION_INFINITY(sizeof(S)));       \
        return as_##T((U)(magnitude < (U)as_##L((S)65520.0f) ? as_##U(x) : infinite));                       \
    }                                                                                                        \
    /* Whether no integer with that many binary digits holds x, once its fraction is dropped. */             \
    __CLARION_OVERLOAD __CLARION_TRUTH(U) __clarion_exceeds(T x, uint digits, bool is_signed) {              \
        const L infinity = __CLARION_INFINITY(sizeof(S)), one = as_##L((S)1), doubling = as_##L((S)2) - one; \
        const L above = min((ulong)one + (ulong)doubling * digits, (ulong)infinity);                         \
        const L below = is_signed ? min(above + max((ulong)doubling >> digits, 1UL), (ulong)infinity) : one; \
        const U magnitude = as_##U(x) & (U)__CLARION_MAGNITUDE(sizeof(S));                                   \
        return magnitude >= (magnitude == as_##U(x) ? (U)above : (U)below);                                  \
    }                                                                                                        \
    __CLARION_OVERLOAD T __clarion_rte(T x) {                                                                \
        return rint(x);                                                                                      \
    }                                                                                                        \
    __CLARION_OVERLOAD T __clarion_rtp(T x) {                                                                \
        return ceil(x);                                                                                      \
    }                                                                                                        \
    __CLARION_OVERLOAD T __clarion_rtn(T x) {                                                                \
        return floor(x);                                                                                     \
    }

#define __CLARION_FOR_FLOAT(L, n, lanes) \
    __CLARION_FOR_BITS(L, n, lanes) __CLARION_FOR_FLOATS(float##n, float, L##n, L)
__CLARION_EACH_WIDTH(__CLARION_FOR_FLOAT, uint)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define __CLARION_FOR_DOUBLE(L, n, lanes) \
    __CLARION_FOR_BITS(L, n, lanes) __CLARION_FOR_FLOATS(double##n, double, L##n, L)
__CLARION_EACH_WIDTH(__CLARION_FOR_DOUBLE, ulong)
#if __OPENCL_C_VERSION__ < 120
#pragma OPENCL EXTENSION cl_khr_fp64 : disable
#endif
#endif

// NVIDIA's compiler has the type without its built-ins, so only a program that asks for halves gets these.
#if defined(cl_khr_fp16) && defined(__CLARION_ENABLES_HALVES)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define __CLARION_FOR_HALF(L, n, lanes) \
    __CLARION_FOR_BITS(L, n, lanes) __CLARION_FOR_FLOATS(half##n, half, L##n, L)
__CLARION_EACH_WIDTH(__CLARION_FOR_HALF, ushort)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif

#define __CLARION_IS_SPECIAL(x) __clarion_is_special(x, __clarion->zero)

// The same value, in a form that shares no work with the expression that the program computes.
#define __CLARION_DISGUISED(x) __clarion_disguised(x, __clarion->zero)

#define __CLARION_BITS_AS(result, x) __clarion_bits((__typeof__(({ result; })))(x))

// Gives the origin of an operation's result, from three operands and theirs. The steps of an expression share
// one `__clarion_order`.
#define __CLARION_TRACE(site, result, a, of_a, b, of_b, c, of_c)                                         \
    __clarion_trace(__clarion->report, __clarion->launch, __clarion_order, site, __clarion_bits(result), \
                    __CLARION_BITS_AS(result, a), __CLARION_BITS_AS(result, b),                          \
                    __CLARION_BITS_AS(result, c), of_a, of_b, of_c)

__CLARION_INLINE uint __clarion_either(uint origin, uint other) {
    return max(origin, other);
}

// A special value leaves its work-item. It is counted at the site that made it, if that is known.
#define __CLARION_COUNT_DEPARTURE(kind, site, origin)                                                     \
    __clarion_count_operands(__clarion->report, __clarion->launch, __CLARION_ORDER,                       \
                             (origin) == __CLARION_SHARED ? site : __CLARION_SITE_OF(origin), kind, 0, 0, \
                             origin, site, 0)

#define __CLARION_ENTER_ORIGINS     \
    uint __clarion_own_escaped = 0; \
    __private uint* __clarion_escaped = &__clarion_own_escaped
