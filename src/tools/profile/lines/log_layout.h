// The buffer in which a rehearsal logs what its work-items do. Both OpenCL C and C++ read this file.

// The first group and the last often have jobs of their own, so they are always sampled, as numbers 0 and 1.
#define __CLARION_END_GROUPS 2

// The records follow it.
typedef struct {
    uint records;  // More than the capacity once it has overflowed.
    uint capacity;
    uint groups, group_size, group_width;
    uint unused;
} __clarion_log_head;

// One work-item's pass through one site.
typedef struct {
    ulong address;
    uint path;  // A hash of the calls and the turns of loops that led there; 0 outside any.
    uint site;
    uint group;   // Its number among those that are sampled.
    ushort rank;  // In the group, x first.
    // The low byte: it stands for 2 to that power of turns. The high byte: how many loops that comes from.
    ushort thinning;
} __clarion_log_record;
