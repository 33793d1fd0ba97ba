// What the race check keeps of an access. Both OpenCL C and C++ read this file.
//
// A *code* stands for a line and what it does there; it is never 0. An *epoch* counts a work-item's barriers
// with the fence of that memory, a *turn* its sub-group's barriers since, and a *step* its entries in the
// log. The host chooses the widths of the fields that have none here, for each launch.

// A role has a bit for writing and one for not being atomic. Two roles conflict if they have both between
// them.
#define __CLARION_ATOMIC_READ 0u
#define __CLARION_PLAIN_READ 1u
#define __CLARION_ATOMIC_WRITE 2u
#define __CLARION_PLAIN_WRITE 3u
#define __CLARION_ROLE 3u

// With its role these make an access's *manner*. Narrowing is 0 for the device's scope, 1 for a work-group's,
// 2 for a sub-group's and 3 for a work-item's.
#define __CLARION_NARROWING_SHIFT 2
#define __CLARION_MODIFIES 16u  // As an atomic write or a compare-and-exchange does.
#define __CLARION_BY_COPY 32u
#define __CLARION_OVERTAKEN 64u  // Another stamp came while it made its first attempt.

// A compact cell of local memory is a word for its writers and one for its readers:
//
//   | 31..27 | 26..16 | 15..8                                       | 7..1 | 0        |
//   | epoch  | rank   | a plain write's digest, or a second 7..0    | code | is plain |
#define __CLARION_LOCAL_EPOCH_SHIFT 27
#define __CLARION_LOCAL_RANK_SHIFT 16
#define __CLARION_LOCAL_EPOCHS 31u     // They go round, and leave out 0.
#define __CLARION_RANK_OF_COPY 0x7ffu  // Groups have to be smaller.
#define __CLARION_LAST_LOCAL_CODE 127u

// A compact cell of global memory has three entries, each | code | flag | role |:
//
//   | 63..58     |           |       |                                     |       |       |
//   | generation | work-item | epoch | outer, or a plain write's digest    | inner | first |
//
// Work-item and epoch are the first's. The inner was ordered with it: by the same work-item in the same epoch
// if it has the flag, and else earlier in that group. The outer was not: from another group if it has the
// flag, and else from another work-item in the same epoch.
//
// A first with the flag is a write, and the inner is then its *fellow*: a write of the same value, read as an
// outer.
#define __CLARION_ENTRY_FLAG 4u
#define __CLARION_ENTRY_CODE_SHIFT 3

// A wide cell has three stamps:
//
//   | work-item | epoch | turn | step | code | 7..0: a plain write's digest, or a manner |
#define __CLARION_WIDE_CODE_SHIFT 8

typedef struct {
    ulong writer, first, second;
} __clarion_wide_cell;

// A *rival* tells of the other access of a race:
//
//   | 63..55                   | 54..50 | 49..32 | 31..0     |
//   | granules into the access | flags  | code   | work-item |
#define __CLARION_RIVAL_CODE_SHIFT 32
#define __CLARION_RIVAL_CODE_BITS 18
#define __CLARION_RIVAL_GRANULE_SHIFT 55
#define __CLARION_SAME_VALUE (1UL << 50)
#define __CLARION_CAME_EARLIER (1UL << 51)  // Its stamp was there before this access began.
#define __CLARION_UNNAMED (1UL << 52)       // Its work-item is not known,
#define __CLARION_FOREIGN (1UL << 53)       // only that it is of another group.
#define __CLARION_TOO_NARROW (1UL << 54)    // Both are atomic.
