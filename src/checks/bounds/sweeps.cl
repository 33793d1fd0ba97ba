// The tests that stand before a loop in place of its sweeps' guards; hoisting.hpp has the shape of that loop.

// Hidden, within such a loop, by the number of its copy.
enum { __clarion_is_inside };

// Given a test for equality, a compiler puts the variable in place of each copy's constant.
// clang-format off
#define __CLARION_FOR_BOTH_COPIES(is_inside)                                          \
    const int __clarion_copies_to_run = 1 << (is_inside);                             \
    _Pragma("unroll")                                                                 \
    for (int __clarion_is_inside = 0; __clarion_is_inside < 2; ++__clarion_is_inside) \
        if (__clarion_copies_to_run & (__clarion_is_inside + 1))
// clang-format on

#define __CLARION_ALLOWS_IN_SWEEP(site, provenance, base, address, bytes, misalignment, flags) \
    (__clarion_is_inside || __CLARION_ALLOWS(site, provenance, base, address, bytes, misalignment, flags))

// Counted from 0. It is negative for a loop that has none, and for one whose counter might wrap.
__CLARION_INLINE int __clarion_last_turn(long first, long bound, long step, bool is_strict, bool is_signed) {
    const long limit = 1 << 30, least = is_signed ? -limit : 0;
    if (first < least || bound >= limit || first >= limit || bound < first + is_strict || step < 1 ||
        step >= limit)
        return -1;
    return (uint)(bound - first - is_strict) / (uint)step;
}

#define __CLARION_AT_TURN(variable, value, address)      \
    __extension__({                                      \
        __typeof__(variable) __clarion_moved = value;    \
        __typeof__(variable) variable = __clarion_moved; \
        address;                                         \
    })

// An index of 32 bits may wrap on the way, but its last address is then off the line of its first two.
__CLARION_INLINE bool __clarion_sweeps_inside(size_t start, size_t object_size, size_t size, size_t first,
                                              size_t second, size_t last, int last_turn) {
    const long stride = (ptrdiff_t)(second - first), reach = (long)(int)stride * last_turn;
    const ulong from = first - start, to = from + reach;
    return (stride == (int)stride) & (reach == (ptrdiff_t)(last - first)) & (to == (size_t)to) &
           __clarion_fits(from, size, object_size) & __clarion_fits(to, size, object_size);
}

#define __CLARION_SWEEPS_INSIDE(provenance, usable, bytes, first, second, last)                  \
    __clarion_sweeps_inside((provenance).start, (provenance).usable, bytes, first, second, last, \
                            __clarion_final_turn)
