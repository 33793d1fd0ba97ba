// The tests of integer arithmetic. Each gives what a comparison does: 0 or 1 for scalars, and a mask for
// vectors.

#define __CLARION_OVERLOAD __CLARION_INLINE __attribute__((overloadable))
#define __CLARION_TRUTH(T) __typeof__((T)0 == (T)0)

// X(type, suffix, lanes) for each width.
#define __CLARION_EACH_VECTOR(X, type) X(type, 2, 2) X(type, 3, 3) X(type, 4, 4) X(type, 8, 8) X(type, 16, 16)
#define __CLARION_EACH_WIDTH(X, type) X(type, , 1) __CLARION_EACH_VECTOR(X, type)

__CLARION_OVERLOAD bool __clarion_any(int truth) {
    return truth;
}

#define __CLARION_FOR_MASKS(T, n, lanes)                                                    \
    __CLARION_OVERLOAD bool __clarion_any(T##n mask) {                                      \
        return any(mask);                                                                   \
    }                                                                                       \
    __CLARION_NOINLINE __attribute__((overloadable)) uint __clarion_first_lane(T##n mask) { \
        uint lane = 0;                                                                      \
        while (lane < lanes - 1 && !mask[lane]) ++lane;                                     \
        return lane;                                                                        \
    }

__CLARION_EACH_VECTOR(__CLARION_FOR_MASKS, char)
__CLARION_EACH_VECTOR(__CLARION_FOR_MASKS, short)
__CLARION_EACH_VECTOR(__CLARION_FOR_MASKS, int)
__CLARION_EACH_VECTOR(__CLARION_FOR_MASKS, long)

#define __CLARION_WRAPPING(name, T, sign)          \
    __CLARION_OVERLOAD T name(T a, T b) {          \
        return as_##T(as_u##T(a) sign as_u##T(b)); \
    }

// With a constant operand, the test of a sum becomes one comparison, which a loop's condition often settles.
#define __CLARION_FOR_SIGNED(T, n, lanes)                                                     \
    __CLARION_WRAPPING(__clarion_sum, T##n, +)                                                \
    __CLARION_WRAPPING(__clarion_difference, T##n, -)                                         \
    __CLARION_WRAPPING(__clarion_product, T##n, *)                                            \
    __CLARION_OVERLOAD __CLARION_TRUTH(T##n) __clarion_sum_overflows(T##n a, T##n b) {        \
        return (__clarion_sum(a, b) < a) != (b < 0);                                          \
    }                                                                                         \
    __CLARION_OVERLOAD __CLARION_TRUTH(T##n) __clarion_difference_overflows(T##n a, T##n b) { \
        return (__clarion_difference(a, b) > a) != (b < 0);                                   \
    }

__CLARION_EACH_WIDTH(__CLARION_FOR_SIGNED, int)
__CLARION_EACH_WIDTH(__CLARION_FOR_SIGNED, long)

__CLARION_OVERLOAD int __clarion_product_overflows(int a, int b) {
    return (long)a * b != __clarion_product(a, b);
}

#define __CLARION_FOR_PRODUCTS(T, n, lanes)                                                \
    __CLARION_OVERLOAD __CLARION_TRUTH(T##n) __clarion_product_overflows(T##n a, T##n b) { \
        return mul_hi(a, b) != __clarion_product(a, b) >> (T)(8 * sizeof(T) - 1);          \
    }

__CLARION_EACH_VECTOR(__CLARION_FOR_PRODUCTS, int)
__CLARION_EACH_WIDTH(__CLARION_FOR_PRODUCTS, long)

#define __CLARION_FOR_24_BITS(T, n, lanes)                         \
    __CLARION_OVERLOAD T##n __clarion_exceeds_24_bits(T##n x) {    \
        return (x < -0x800000) | (x > 0x7fffff);                   \
    }                                                              \
    __CLARION_OVERLOAD T##n __clarion_exceeds_24_bits(u##T##n x) { \
        return x > 0xffffffu;                                      \
    }

__CLARION_EACH_WIDTH(__CLARION_FOR_24_BITS, int)

__CLARION_INLINE size_t __clarion_last_of(size_t x, size_t y, size_t z, size_t order) {
    return order;
}

#define __CLARION_ORDER __clarion_last_of(__CLARION_POSITION)

// host.cpp reads these records. The work-item goes by its order alone, to leave room for the operands.
__CLARION_NOINLINE void __clarion_count_operands(__global uint* report, uint launch, size_t order, uint site,
                                                 uint kind, uint lane, uint size, ulong a, ulong b, ulong c) {
    __clarion_count(report, launch, site, kind, __CLARION_NULL, c, size, lane, a, b, order, order);
}

// What there is to tell of one test, so that those of an expression can share a call.
#define __CLARION_FAILED(site, lane, a, b) \
    (ulong4)((ulong)sizeof(a) << 32 | (site), (ulong)(lane), (ulong)(a), (ulong)(b))

#define __CLARION_COUNT_ARITHMETIC(failed)                                                               \
    const ulong4 __clarion_failed = failed;                                                              \
    __clarion_count_operands(__clarion->report, __clarion->launch, __CLARION_ORDER, __clarion_failed.s0, \
                             __CLARION_ARITHMETIC, __clarion_failed.s1, __clarion_failed.s0 >> 32,       \
                             __clarion_failed.s2, __clarion_failed.s3, 0)
