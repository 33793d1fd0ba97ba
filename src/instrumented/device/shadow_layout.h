// Where one launch's shadows lie. Both OpenCL C and C++ read this file. The kernel is given:
//
// outline       what every access needs, as a value so that compilers keep it out of loops
// places        where the parts of `shadow` lie
// view          for each pointer: its view, and the bytes from its buffer's map to the part that it reaches
// cells         the compact cells of its buffers, which are not cleared between launches
// shadow        the log, the slots' owners, its buffers' wide cells, a record for each group, and the slots
// local_shadow  the cells of the group's local memory, and then its map. Where they do not fit beside the
//               program's own, a slot has them.

// A compact cell has its launch's generation in its top bits, and counts as empty in any other.
#define __CLARION_GENERATION_SHIFT 58

// The *view* of an object says where its shadow lies; it is 0 for one that has none. Those of local variables
// are constants of the program.
//
//   | 63..4                           | 3..2         | 1        | 0         |
//   | the number of its first granule | granule bits | is local | is global |
#define __CLARION_IN_GLOBAL 1u
#define __CLARION_IN_LOCAL 2u
#define __CLARION_VIEW(first, granule_bits, memory) ((first) << 4 | (granule_bits) << 2 | (memory))

// In bytes.
typedef struct {
    ulong owners, wide_cells, groups, slots;
} __clarion_shadow_places;

typedef struct {
    uint slot_count;
    uint slot_step;                  // Times a group's number: the first slot that it tries.
    uint first_variable, variables;  // The objects among which the kernel has its local variables.
    uint local_granules;
    uint local_map;   // Where it starts in a group's shadow.
    uint local_size;  // Of a group's shadow.
    uint unused;
} __clarion_shadow_outline;

typedef struct {
    ulong ballot;
    uint dissenter, slot;
} __clarion_group;
