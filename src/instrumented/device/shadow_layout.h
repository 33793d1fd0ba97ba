// Where one launch's shadows lie. Both OpenCL C and C++ read this file. The kernel is given:
//
// views         a head, a view for each object, and an empty view for all others
// cells         the compact cells of its buffers, which are not cleared between launches
// shadow        the log, the slots' owners, its buffers' wide cells, a record for each group, and the slots
// local_shadow  the cells of the group's local memory, and then its maps. Where they do not fit beside the
//               program's own, a slot has them.

#define __CLARION_IS_LOCAL 1u
#define __CLARION_HAS_CELLS 2u
#define __CLARION_HAS_MAP 4u

// A compact cell has its launch's generation in its top bits, and counts as empty in any other.
#define __CLARION_GENERATION_SHIFT 58

typedef struct {
    ulong cell;  // The number of its first.
    ulong map;   // For a buffer, its offset in the memory that the map follows; else that of its own map.
    ulong size;  // Of the object.
    uint granule_bits, flags;
} __clarion_view;

// Places count bytes in `shadow`.
typedef struct {
    ulong owners, wide_cells, groups, slots;
    uint local_size;  // Of a group's shadow.
    uint local_cells;
    uint slot_count;
    uint slot_step;  // Times a group's number: the first slot that it tries.
    uint arguments;  // Their views come first, and then those of the program's variables.
    uint views;
} __clarion_shadow_head;

typedef struct {
    ulong ballot;
    uint dissenter, slot;
} __clarion_group;
