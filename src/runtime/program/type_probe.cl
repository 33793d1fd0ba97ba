// Appended to a user's source to learn what its typedefs mean. A kernel's required work-group size is
// the one compile-time number that a host can read back, so each answer is a kernel: width = 1 + answer.

// Programs do switch their precision with `#define float double`.
#undef float
#undef double
#undef int
#undef long

#define CLARION_IS(T, U) __builtin_types_compatible_p(T, U)
#define CLARION_MADE_OF(T, S)                                                                 \
    (CLARION_IS(T, S) || CLARION_IS(T, S##2) || CLARION_IS(T, S##3) || CLARION_IS(T, S##4) || \
     CLARION_IS(T, S##8) || CLARION_IS(T, S##16))

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLARION_MADE_OF_DOUBLE(T) CLARION_MADE_OF(T, double)
#else
#define CLARION_MADE_OF_DOUBLE(T) 0
#endif

// The numbers are those of detail::Scalar; 0 is anything else.
#define CLARION_SCALAR(T)                                                                           \
    (2 * (CLARION_MADE_OF(T, char) || CLARION_IS(T, signed char)) + 3 * CLARION_MADE_OF(T, uchar) + \
     4 * CLARION_MADE_OF(T, short) + 5 * CLARION_MADE_OF(T, ushort) + 6 * CLARION_MADE_OF(T, int) + \
     7 * CLARION_MADE_OF(T, uint) + 8 * CLARION_MADE_OF(T, long) + 9 * CLARION_MADE_OF(T, ulong) +  \
     10 * CLARION_IS(T, half) + 11 * CLARION_MADE_OF(T, float) + 12 * CLARION_MADE_OF_DOUBLE(T))

#define CLARION_ANSWER(name, answer) \
    __kernel __attribute__((reqd_work_group_size(1 + (answer), 1, 1))) void name(int unused) {}

// The size goes a byte at a time, since a compiler may refuse a group larger than its device's.
#define CLARION_PROBE(number, T)                                         \
    CLARION_ANSWER(clarion_probe_##number##_scalar, CLARION_SCALAR(T))   \
    CLARION_ANSWER(clarion_probe_##number##_size0, sizeof(T) & 255)      \
    CLARION_ANSWER(clarion_probe_##number##_size1, sizeof(T) >> 8 & 255) \
    CLARION_ANSWER(clarion_probe_##number##_size2, sizeof(T) >> 16 & 255)
