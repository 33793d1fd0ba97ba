// What happens at barriers: the epochs that races.cl compares, and the votes that find divergence.

// The last epoch stands for all later ones. Accesses in it are taken to be in order within their group.
#define __CLARION_LAST_EPOCH 0x3fffu

__CLARION_INLINE void __clarion_pass_barrier(__private __clarion_watch* watch, uint fences) {
    if (fences & CLK_LOCAL_MEM_FENCE) watch->local_epoch = min(watch->local_epoch + 1, __CLARION_LAST_EPOCH);
    if (fences & CLK_GLOBAL_MEM_FENCE)
        watch->global_epoch = min(watch->global_epoch + 1, __CLARION_LAST_EPOCH);
}

// A sub-group's barrier orders some work-items and not others, which an epoch cannot say.
__CLARION_INLINE void __clarion_lose_order(__private __clarion_watch* watch) {
    watch->local_epoch = watch->global_epoch = __CLARION_LAST_EPOCH;
}

// The last work-item has marked the shadows for the whole group's copies.
__CLARION_INLINE void __clarion_await_copies(__private __clarion_watch* watch) {
    __clarion_pass_barrier(watch, CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_GLOBAL_MEM_FENCE);
}

// The whole group calls these, and gets the same answer. Their barriers start no epoch, so they hide no race.

// Gives the earliest work-item whose ballot is not the first one's, or UINT_MAX.
__CLARION_INLINE uint __clarion_vote(__private __clarion_watch* watch, ulong ballot,
                                     __private ulong* first_ballot) {
    volatile __global __clarion_group* group = watch->group;
    if (__clarion_is_first()) {
        group->ballot = ballot;
        group->dissenter = UINT_MAX;
    }
    __CLARION_MEET();
    *first_ballot = group->ballot;
    if (ballot != *first_ballot) atomic_min(&group->dissenter, watch->item);
    barrier(CLK_GLOBAL_MEM_FENCE);
    // Not volatile: PoCL 3.1 would assume the outcome once for each work-item, and its LLVM 15 can stall for
    // over a quarter of an hour on that many assumptions.
    return ((__global const __clarion_group*)group)->dissenter;
}

// `site` is that of the jump that a work-item took, so one whose ballot is not 0 reports.
__CLARION_INLINE bool __clarion_disagree(__private __clarion_watch* watch, uint site, ulong ballot) {
    ulong first_ballot;
    const uint dissenter = __clarion_vote(watch, ballot, &first_ballot);
    if (dissenter == UINT_MAX) return false;
    const uint first = watch->item >> watch->item_bits << watch->item_bits;
    if (watch->item == (first_ballot != 0 ? first : dissenter))
        __clarion_count_shadow(watch->report, site, __CLARION_DIVERGENCE, __CLARION_NULL, 0, 0, 0, first,
                               dissenter);
    return watch->is_stopped = true;
}

// For a split that is a fault only if a work-item then comes to a barrier; instrument/splits.hpp has more.
__CLARION_INLINE bool __clarion_is_split(__private __clarion_watch* watch, ulong ballot) {
    ulong first_ballot;
    return __clarion_vote(watch, ballot, &first_ballot) != UINT_MAX;
}

// The mark goes through memory: PoCL 3.1 takes a variable that is only ever given constants for uniform.
// A split's own ballot is 0 or 1.
__CLARION_INLINE void __clarion_meet_apart(__private __clarion_watch* watch, uint site) {
    watch->group->ballot = (ulong)(site + 1) << 32;
}

// Ends such a split, and stops the group if any work-item came to a barrier.
__CLARION_INLINE bool __clarion_rejoin(__private __clarion_watch* watch) {
    __CLARION_MEET();
    const uint met = watch->group->ballot >> 32;
    if (met != 0 && __clarion_is_first())
        __clarion_count_shadow(watch->report, met - 1, __CLARION_DIVERGENCE, __CLARION_NULL, 0, 0, 0,
                               watch->item, watch->group->dissenter);
    __CLARION_MEET();  // All have read the mark before the next vote overwrites it.
    return watch->is_stopped = met != 0;
}
