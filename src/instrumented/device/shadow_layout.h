// Where one launch's shadows lie. Both OpenCL C and C++ read this file. The kernel is given:
//
// outline       what every access needs, as a value so that compilers keep it out of loops
// views         a head, a view for each argument, and an empty view for all other objects
// cells         the compact cells of its buffers, which are not cleared between launches
// shadow        the log, the slots' owners, its buffers' wide cells, a record for each group, and the slots
// local_shadow  the cells of the group's local memory, and then its map. Where they do not fit beside the
//               program's own, a slot has them.

// A compact cell has its launch's generation in its top bits, and counts as empty in any other.
#define __CLARION_GENERATION_SHIFT 58

// The *local view* of an object in local memory. Those of variables are constants of the program.
//
//   | 31..3                           | 2..1         | 0 |
//   | the number of its first granule | granule bits | 1 |
#define __CLARION_LOCAL_VIEW(first, granule_bits) ((first) << 3 | (granule_bits) << 1 | 1)

typedef struct {
    ulong cell;    // The number of its first.
    ulong offset;  // In the memory that its map follows.
    uint local_view;
    ushort has_cells, granule_bits;
} __clarion_view;

// Places count bytes in `shadow`.
typedef struct {
    ulong owners, wide_cells, groups, slots;
    uint slot_count;
    uint slot_step;  // Times a group's number: the first slot that it tries.
} __clarion_shadow_head;

typedef struct {
    uint arguments;
    uint with_cells;  // A bit for each buffer that has them; the last stands for all further arguments.
    uint first_variable, variables;  // The objects among which the kernel has its local variables.
    uint local_granules;
    uint local_map;   // Where it starts in a group's shadow. It is empty if that is the size.
    uint local_size;  // Of a group's shadow.
    uint unused;
} __clarion_shadow_outline;

typedef struct {
    ulong ballot;
    uint dissenter, slot;
} __clarion_group;
