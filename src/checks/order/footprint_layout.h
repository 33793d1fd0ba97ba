// Where a tracked launch marks the memory that it touches. Both OpenCL C and C++ read this file.

// The kinds of access. The lowest bit says that it writes.
#define __CLARION_KIND_READ 0
#define __CLARION_KIND_WRITE 1
#define __CLARION_KIND_ATOMIC_READ 2
#define __CLARION_KIND_ATOMIC_WRITE 3
#define __CLARION_KINDS 4

#define __CLARION_PAGE_WORDS 1024

// A buffer of words starts with one of these for each argument. Bitmaps follow, with a bit for each granule
// or pixel.
typedef struct {
    uint bitmaps[__CLARION_KINDS];  // The first word of each; 0 where there is none.
    uint unplaced;                  // A bit for each kind that happened where no bitmap tells.
    uint granule_bits;
    uint size[3];               // In granules or pixels.
    uint first_page, end_page;  // Of those that hold a mark, in any of its bitmaps.
} __clarion_footprint;
