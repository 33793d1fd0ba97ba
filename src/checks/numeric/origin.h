// An origin says where a NaN or an infinity was made. Both OpenCL C and C++ read this file.
//
// Of several origins the greatest is kept: that of the earliest site, then SHARED, then 0. That one is for a
// finite value, a constant, or what came from global memory.

// It came through local memory or from another work-item, so any that was shared in that way may be the one.
#define __CLARION_SHARED 1u

#define __CLARION_ORIGIN(site, is_infinity) (~((site)*2u + (is_infinity)))
#define __CLARION_SITE_OF(origin) (~(origin) / 2u)
#define __CLARION_IS_INFINITY(origin) (~(origin) % 2u != 0)
