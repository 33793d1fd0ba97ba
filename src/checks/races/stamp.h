// The shadow of the race check. Both OpenCL C and C++ read this file.
//
// A stamp:  | 63..36     | 35..22 | 21..8         | 7..0                                          |
//           | work-item  | epoch  | site plus one | a plain write's digest of its value, or a role |
#define __CLARION_ITEM_SHIFT 36
#define __CLARION_EPOCH_SHIFT 22
#define __CLARION_SITE_SHIFT 8

// The last epoch and the last site stand for all later ones. Accesses in that epoch are taken to be in order
// within their group.
#define __CLARION_LAST_EPOCH 0x3fffu
#define __CLARION_LAST_SITE 0x3fffu

typedef struct {
    ulong writer, first, second;
} __clarion_cell;
