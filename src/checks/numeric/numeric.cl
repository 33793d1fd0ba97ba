// A divisor of zero is counted and becomes one, since a CPU would trap on it. `any_lane` makes one truth
// value of a comparison. Rusticl 25 crashes on a char that is divided by the plainer `d == 0 ? 1 : d`.
#define __CLARION_CHECK_DIVISOR(site, divisor, any_lane)                                            \
    do {                                                                                            \
        const __typeof__(divisor) __clarion_zero = 0, __clarion_one = 1;                            \
        if (__builtin_expect(any_lane(divisor == __clarion_zero), 0))                               \
            __clarion_count(__clarion->report, __clarion->launch, site, __CLARION_DIVISION_BY_ZERO, \
                            __CLARION_NULL, 0, 0, 0, __CLARION_POSITION);                           \
        divisor |= divisor == __clarion_zero ? __clarion_one : __clarion_zero;                      \
    } while (0)
