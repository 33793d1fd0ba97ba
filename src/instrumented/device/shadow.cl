// How a work-item finds the shadows of an object. They are all in global memory, since a kernel may have used
// up the local.

// Every function has it as `__clarion_item`.
typedef struct {
    __global uchar* shadow;
    __global uint* report;
    volatile __global __clarion_group* group;
    ulong with_cells, with_maps;
    ulong slot;  // Where the shadow of this group's local memory starts; 0 if it has none.
    uint item;   // The group's number, and below it in `item_bits` the work-item's within the group.
    uint item_bits;
    uint local_epoch, global_epoch;  // How many barriers with each fence it has passed.
    bool is_stopped;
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

#define __CLARION_MEET()           \
    barrier(CLK_GLOBAL_MEM_FENCE); \
    __CLARION_SPACER

#define __clarion_is_first() __clarion_speaks_for(__CLARION_BY_GROUP)

// A bit for each argument spares most accesses that need no check a call. Variables share the last.
__CLARION_INLINE bool __clarion_is_among(ulong objects, uint object) {
    return objects >> min(object & ~__CLARION_GUESSED, 63u) & 1;
}

// Null unless the object has that kind of shadow.
__CLARION_INLINE __global const __clarion_view* __clarion_view_of(__global uchar* shadow, ulong slot,
                                                                  uint object, uint kind) {
    __global const __clarion_shadow_head* head = (__global const __clarion_shadow_head*)shadow;
    object &= ~__CLARION_GUESSED;
    if (object >= __CLARION_MAX_ARGUMENTS) object += head->arguments - __CLARION_MAX_ARGUMENTS;
    if (object >= head->views) return 0;
    __global const __clarion_view* view = (__global const __clarion_view*)(head + 1) + object;
    return (view->flags & kind) && (slot != 0 || !(view->flags & __CLARION_IS_LOCAL)) ? view : 0;
}

// Counts a fault of the work-item with that number. `other` is for the plug-in to choose.
__CLARION_INLINE void __clarion_count_shadow(__global uint* report, uint site, uint kind, uint object,
                                             size_t offset, size_t size, size_t object_size, uint item,
                                             ulong other) {
    __clarion_count(report, 0, site, kind, object, offset, size, object_size, other, 0, item, item);
}

// A launch has too many groups to give each a shadow of its local memory, so those that are running take
// turns with a few slots. The result is a slot's number plus one, or 0.
__CLARION_NOINLINE uint __clarion_take_slot(__global uchar* shadow, __global uint* report, uint group) {
    __global const __clarion_shadow_head* head = (__global const __clarion_shadow_head*)shadow;
    volatile __global uint* owners = (volatile __global uint*)(shadow + head->owners);
    for (uint tried = 0; tried < head->slot_count; ++tried) {
        const uint slot = (group * head->slot_step + tried) % head->slot_count;
        if (owners[slot] == 0 && atomic_xchg(&owners[slot], 1) == 0) return slot + 1;
    }
    if (head->slot_size != 0) __clarion_note_omission(report, __CLARION_LACKED_SLOT);
    return 0;
}

__CLARION_NOINLINE ulong __clarion_clear_slot(__global uchar* shadow, uint slot, uint rank, uint ranks) {
    __global const __clarion_shadow_head* head = (__global const __clarion_shadow_head*)shadow;
    if (slot == 0) return 0;
    const ulong start = head->slots + (slot - 1) * head->slot_size;
    const uint words = head->slot_size / sizeof(ulong);
    for (uint word = rank; word < words; word += ranks) ((__global ulong*)(shadow + start))[word] = 0;
    return start;
}

// A kernel that another calls borrows its caller's state. A private address may be 0, so one is added.
#define __CLARION_AS_CALLER ((ulong)(size_t)__clarion_item + 1)
#define __clarion_state_of(caller) (*(__private __clarion_item_state*)(size_t)(caller - 1))

__CLARION_INLINE void __clarion_begin_item(__private __clarion_item_state* self, __global uchar* shadow,
                                           __global uint* report, ulong caller, bool has_local) {
    if (caller != 0) {
        *self = __clarion_state_of(caller);
        return;
    }
    __global const __clarion_shadow_head* head = (__global const __clarion_shadow_head*)shadow;
    const uint width = __clarion_full_size(0), height = __clarion_full_size(1),
               depth = __clarion_full_size(2);
    const size_t group =
        get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
    const uint item_bits = 32 - clz(width * height * depth - 1);
    const uint item = get_local_id(0) + width * (get_local_id(1) + height * get_local_id(2));
    const __clarion_item_state begun = {shadow,
                                        report,
                                        (volatile __global __clarion_group*)(shadow + head->groups) + group,
                                        head->with_cells,
                                        head->with_maps,
                                        0,
                                        (uint)group << item_bits | item,
                                        item_bits};
    *self = begun;
    if (self->item == 0) {
        // Not vstore3(): for OpenCL C 2.0, PoCL 3 has only its form for generic pointers, and none of those.
        __global uint* sizes = ((__global __clarion_report_head*)report)->group_sizes[0];
        sizes[0] = width;
        sizes[1] = height;
        sizes[2] = depth;
    }
    if (!has_local) return;

    if (__clarion_is_first()) self->group->slot = __clarion_take_slot(shadow, report, group);
    __CLARION_MEET();
    self->slot = __clarion_clear_slot(shadow, self->group->slot, __clarion_rank(), __clarion_ranks());
    __CLARION_MEET();  // PoCL 6.0 aborts if the path of a called kernel joins straight after the barrier.
}

#define __CLARION_BEGIN_ITEM(caller, has_local)                                                  \
    __clarion_item_state __clarion_own_item;                                                     \
    __private __clarion_item_state* __clarion_item = &__clarion_own_item;                        \
    __clarion_begin_item(__clarion_item, __clarion_shadow, __clarion_report, caller, has_local); \
    __CLARION_SPACER

__CLARION_INLINE void __clarion_end_item(__private __clarion_item_state* self, ulong caller, bool has_local) {
    if (caller != 0) {
        __clarion_state_of(caller) = *self;
    } else if (has_local) {
        // PoCL would copy the barrier for each path here, and runs the last work-item last in any case.
        if (!__CLARION_POCL_CPU) barrier(CLK_GLOBAL_MEM_FENCE);
        __global const __clarion_shadow_head* head = (__global const __clarion_shadow_head*)self->shadow;
        if (__clarion_is_last() && self->slot != 0)
            atomic_xchg((volatile __global uint*)(self->shadow + head->owners) + self->group->slot - 1, 0);
    }
}
