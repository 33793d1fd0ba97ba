// Sums that keep their digits however many terms they have, and their totals over a work-group.
//
// REAL  float or double

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Mesa 25's llvmpipe crashes on some calls that it does not inline.
#define INLINE static inline __attribute__((always_inline))

typedef struct {
    REAL total;
    REAL lost;
} Sum;

INLINE void add(Sum* sum, REAL term) {
    const REAL owed = term + sum->lost;
    const REAL total = sum->total + owed;
    sum->lost = owed - (total - sum->total);
    sum->total = total;
}

// Every work-item of the group must call the functions below. `shared` has an element for each.
INLINE void share(local REAL* shared, REAL own) {
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE REAL group_total(local REAL* shared, Sum own) {
    share(shared, own.total);
    REAL total = 0;
    for (size_t item = 0; item < get_local_size(0); ++item) total += shared[item];
    return total;
}

// The work-item that gave the least number, which stays in `shared` until the next call.
INLINE size_t group_least(local REAL* shared, REAL own) {
    share(shared, own);
    size_t least = 0;
    for (size_t item = 1; item < get_local_size(0); ++item)
        least = shared[item] < shared[least] ? item : least;
    return least;
}
