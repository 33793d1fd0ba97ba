// How a work-item finds the shadows of an object. It follows these:
//
// __CLARION_USES_SLOTS      the shadow of local memory lies in global memory
// __CLARION_GROUP_SPACE     so __global, or else __local
// __CLARION_HAS_LOCAL_MAPS  it has a map after its cells
// __CLARION_LOCAL_VIEWS     those of the program's objects, in their order; 0 for one that is not local
// __CLARION_ITEM_MEMBERS    what a plug-in keeps for each work-item; it starts as zeros

// Every function has it as `__clarion_item`.
typedef struct {
    __global uint* report;
    volatile __global __clarion_group* group;
    volatile __global uchar* slot;  // Null for a group that found none.
    uint item;  // The group's number, and below it in `item_bits` the work-item's within the group.
    uint item_bits;
    uint launch;
    bool is_stopped;
    bool is_in_called_kernel;
    // The cells' plug-in found this access's granule marked in the local map. It looks in passing, which
    // spares the maps' plug-in a branch: on a GPU that is a seventh of a read's cost.
    bool has_seen_mark;
    __CLARION_ITEM_MEMBERS
} __clarion_item_state;

// Only from OpenCL C 2.0 on may the last groups be smaller.
#if __OPENCL_C_VERSION__ >= 200
#define __clarion_full_size get_enqueued_local_size
#else
#define __clarion_full_size get_local_size
#endif

// After a vote, PoCL 7 may give a group's first work-item the global id that follows its last one's.
#if __CLARION_POCL_CPU
__CLARION_INLINE size_t __clarion_global_id(uint axis) {
    return get_global_offset(axis) + get_group_id(axis) * __clarion_full_size(axis) + get_local_id(axis);
}
#define get_global_id __clarion_global_id
#endif

#define __CLARION_SHADOW_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define __CLARION_MEET()              \
    barrier(__CLARION_SHADOW_FENCES); \
    __CLARION_SPACER

#define __clarion_is_first() __clarion_speaks_for(__CLARION_BY_GROUP)

#define __clarion_owners_place(state) (state)->places.s0
#define __clarion_wide_cells_place(state) (state)->places.s1
#define __clarion_groups_place(state) (state)->places.s2
#define __clarion_slots_place(state) (state)->places.s3

#define __clarion_slot_count(state) (state)->outline.s0
#define __clarion_slot_step(state) (state)->outline.s1
#define __clarion_first_variable(state) (state)->outline.s2
#define __clarion_variable_count(state) (state)->outline.s3
#define __clarion_local_granules(state) (state)->outline.s4
#define __clarion_local_map(state) (state)->outline.s5
#define __clarion_local_size(state) (state)->outline.s6

// Where the rewriter says that an access goes. Being a constant, it leaves most with the code for one space.
enum { __clarion_to_global, __clarion_to_local, __clarion_to_either };

__CLARION_INLINE void __clarion_receive_shadow(__private __clarion_provenance* provenance,
                                               __global uchar* map, ulong2 view) {
    provenance->view = view.x;
    provenance->map = map + view.y;
}

__CLARION_FUNCTION __constant uint __clarion_local_views[] = {__CLARION_LOCAL_VIEWS};

// 0 if the object has no shadow in local memory, as a variable of a kernel that this one calls has not.
__CLARION_INLINE uint __clarion_local_view_of(__private const __clarion_state* state,
                                              __private const __clarion_item_state* self,
                                              __private const __clarion_provenance* provenance, uint to) {
    if (to == __clarion_to_global || (__CLARION_USES_SLOTS && !self->slot)) return 0;
    const uint variable = (provenance->object & ~__CLARION_GUESSED) - __CLARION_MAX_ARGUMENTS;
    if (variable >= sizeof(__clarion_local_views) / sizeof(uint))
        return provenance->view & __CLARION_IN_LOCAL ? (uint)provenance->view : 0;
    const bool is_launched = variable - __clarion_first_variable(state) < __clarion_variable_count(state);
    return !self->is_in_called_kernel || is_launched ? __clarion_local_views[variable] : 0;
}

// Narrow arithmetic is half the work on a GPU.
__CLARION_INLINE size_t __clarion_offset_in(__private const __clarion_provenance* provenance, size_t address,
                                            bool is_local) {
    return is_local ? (uint)address - (uint)provenance->start : address - provenance->start;
}

#define __clarion_first_granule(view) ((view) >> 4)
#define __clarion_granule_bits(view) ((uint)(view) >> 2 & 3)

// Counts a fault of the work-item with that number. `other` is for the plug-in to choose.
__CLARION_INLINE void __clarion_count_shadow(__global uint* report, uint launch, uint site, uint kind,
                                             uint object, size_t offset, size_t size, size_t object_size,
                                             uint item, ulong other) {
    __clarion_count(report, launch, site, kind, object, offset, size, object_size, other, 0, item, item);
}

__CLARION_NOINLINE void __clarion_clear(__CLARION_GROUP_SPACE uint* words, uint count, uint rank,
                                        uint ranks) {
    for (uint word = rank; word < count; word += ranks) words[word] = 0;
}

#if __CLARION_USES_SLOTS

// A launch has too many groups to give each a slot, so those that are running take turns with a few. The
// result is a slot's number plus one, or 0.
__CLARION_NOINLINE uint __clarion_take_slot(volatile __global uint* owners, uint count, uint first,
                                            __global uint* report) {
    for (uint tried = 0; tried < count; ++tried) {
        const uint slot = (first + tried) % count;
        if (owners[slot] == 0 && atomic_xchg(&owners[slot], 1) == 0) return slot + 1;
    }
    __clarion_note_omission(report, __CLARION_LACKED_SLOT);
    return 0;
}

#define __clarion_owners(state) ((volatile __global uint*)((state)->shadow + __clarion_owners_place(state)))

__CLARION_INLINE void __clarion_find_local_shadow(__private const __clarion_state* state,
                                                  __private __clarion_item_state* self) {
    const uint size = __clarion_local_size(state);
    const uint first = (self->item >> self->item_bits) * __clarion_slot_step(state);
    if (__clarion_is_first())
        self->group->slot = size == 0 ? 0
                                      : __clarion_take_slot(__clarion_owners(state),
                                                            __clarion_slot_count(state), first, self->report);
    __CLARION_MEET();
    const uint slot = self->group->slot;
    self->slot = slot != 0 ? state->shadow + __clarion_slots_place(state) + (ulong)(slot - 1) * size : 0;
}

#define __clarion_local_shadow_of(state, self) (self)->slot

__CLARION_INLINE void __clarion_leave_local_shadow(__private const __clarion_state* state,
                                                   __private __clarion_item_state* self) {
    // PoCL would copy the barrier for each path here, and runs the last work-item last in any case.
    if (!__CLARION_POCL_CPU) barrier(CLK_GLOBAL_MEM_FENCE);
    if (__clarion_is_last() && self->slot) atomic_xchg(__clarion_owners(state) + self->group->slot - 1, 0);
}

#else

#define __clarion_find_local_shadow(state, self) (void)0
#define __clarion_local_shadow_of(state, self) ((volatile __local uchar*)(state)->local_shadow)
#define __clarion_leave_local_shadow(state, self) (void)0

#endif

#define __clarion_local_marks(state, self) \
    (__clarion_local_shadow_of(state, self) + __clarion_local_map(state))

// A kernel that another calls borrows its caller's state. A private address may be 0, so one is added.
#define __CLARION_AS_CALLER ((ulong)(size_t)__clarion_item + 1)
#define __clarion_state_of(caller) (*(__private __clarion_item_state*)(size_t)(caller - 1))

__CLARION_INLINE void __clarion_begin_item(__private const __clarion_state* state,
                                           __private __clarion_item_state* self, ulong caller,
                                           bool has_local) {
    if (caller != 0) {
        *self = __clarion_state_of(caller);
        self->is_in_called_kernel = true;
        return;
    }
    const uint width = __clarion_full_size(0), height = __clarion_full_size(1),
               depth = __clarion_full_size(2);
    const size_t group =
        get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
    const uint item_bits = 32 - clz(width * height * depth - 1);
    const uint item = get_local_id(0) + width * (get_local_id(1) + height * get_local_id(2));
    const __clarion_item_state begun = {
        state->report,
        (volatile __global __clarion_group*)(state->shadow + __clarion_groups_place(state)) + group,
        0,
        (uint)group << item_bits | item,
        item_bits,
        state->launch};
    *self = begun;
    if (self->item == 0) {
        // Not vstore3(): for OpenCL C 2.0, PoCL 3 has only its form for generic pointers, and none of those.
        __global uint* sizes = ((__global __clarion_report_head*)state->report)->group_sizes[state->launch];
        sizes[0] = width;
        sizes[1] = height;
        sizes[2] = depth;
    }
    if (!has_local) return;

    __clarion_find_local_shadow(state, self);
    const uint words = !__CLARION_USES_SLOTS || self->slot ? __clarion_local_size(state) / sizeof(uint) : 0;
    __clarion_clear((__CLARION_GROUP_SPACE uint*)__clarion_local_shadow_of(state, self), words,
                    __clarion_rank(), __clarion_ranks());
    __CLARION_MEET();  // PoCL 6.0 aborts if the path of a called kernel joins straight after the barrier.
}

#define __CLARION_BEGIN_ITEM(caller, has_local)                           \
    __clarion_item_state __clarion_own_item;                              \
    __private __clarion_item_state* __clarion_item = &__clarion_own_item; \
    __clarion_begin_item(__clarion, __clarion_item, caller, has_local);   \
    __CLARION_SPACER

#define __clarion_end_item(self, caller, has_local) __clarion_end_item_of(__clarion, self, caller, has_local)

__CLARION_INLINE void __clarion_end_item_of(__private const __clarion_state* state,
                                            __private __clarion_item_state* self, ulong caller,
                                            bool has_local) {
    if (caller != 0) {
        self->is_in_called_kernel = __clarion_state_of(caller).is_in_called_kernel;
        __clarion_state_of(caller) = *self;
    } else if (has_local) {
        __clarion_leave_local_shadow(state, self);
    }
}
