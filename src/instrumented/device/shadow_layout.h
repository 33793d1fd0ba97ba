// One launch's shadow memory, in one buffer: the head, a view for each object, the slots' owners, the cells
// of its buffers, a record for each group, and the slots. Places count bytes. Both OpenCL C and C++ read this
// file.

#define __CLARION_IS_LOCAL 1u
#define __CLARION_HAS_CELLS 2u
#define __CLARION_HAS_MAP 4u

// Where an object's shadows lie. Those of local memory count from a slot's start.
typedef struct {
    ulong cells;
    ulong map;   // A buffer's counts from the start of the map that comes with its argument.
    ulong size;  // Of the object.
    uint granule_bits, flags;
} __clarion_view;

typedef struct {
    ulong with_cells, with_maps;  // A bit for each view that has them; the last stands for all further views.
    ulong groups, owners, slots, slot_size;
    uint slot_count;
    uint slot_step;  // Times a group's number: the first slot that it tries.
    uint arguments;  // Their views come first, and then those of the program's variables.
    uint views;
} __clarion_shadow_head;

typedef struct {
    ulong ballot;
    uint dissenter, slot;
} __clarion_group;
