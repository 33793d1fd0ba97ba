// The innermost loops for integers, in one size of sum.
//
// SUM       a type that holds any window's sum
// SUM_BITS  16, 32 or 64
// COUNT     the type of half its size, which counts a window's missing samples

#include "blur_cpu_columns.cl"
#include "blur_cpu_divide.cl"
#include "blur_cpu_slide.cl"
#if GAPS
#include "blur_cpu_gaps.cl"
#endif

#undef SUM
#undef SUM_BITS
#undef COUNT
