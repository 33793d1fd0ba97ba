// The votes. The whole group calls these, and gets the same answer. Their barriers are not the program's, so
// they hide no race.

// Gives the earliest work-item whose ballot is not the first one's, or UINT_MAX.
__CLARION_INLINE uint __clarion_vote(__private __clarion_item_state* self, ulong ballot,
                                     __private ulong* first_ballot) {
    volatile __global __clarion_group* group = self->group;
    if (__clarion_is_first()) {
        group->ballot = ballot;
        group->dissenter = UINT_MAX;
    }
    __CLARION_MEET();
    *first_ballot = group->ballot;
    if (ballot != *first_ballot) atomic_min(&group->dissenter, self->item);
    barrier(CLK_GLOBAL_MEM_FENCE);
    // Not volatile: PoCL 3.1 would assume the outcome once for each work-item, and its LLVM 15 can stall for
    // over a quarter of an hour on that many assumptions.
    return ((__global const __clarion_group*)group)->dissenter;
}

// `site` is that of the jump that a work-item took, so one whose ballot is not 0 reports.
__CLARION_INLINE bool __clarion_disagree(__private __clarion_item_state* self, uint site, ulong ballot) {
    ulong first_ballot;
    const uint dissenter = __clarion_vote(self, ballot, &first_ballot);
    if (dissenter == UINT_MAX) return false;
    const uint first = self->item >> self->item_bits << self->item_bits;
    if (self->item == (first_ballot != 0 ? first : dissenter))
        __clarion_count_shadow(self->report, self->launch, site, __CLARION_DIVERGENCE, __CLARION_NULL, 0, 0,
                               0, first, dissenter);
    return self->is_stopped = true;
}

// For a split that is a fault only if a work-item then comes to a barrier; splits.hpp has more.
__CLARION_INLINE bool __clarion_is_split(__private __clarion_item_state* self, ulong ballot) {
    ulong first_ballot;
    return __clarion_vote(self, ballot, &first_ballot) != UINT_MAX;
}

// The mark goes through memory: PoCL 3.1 takes a variable that is only ever given constants for uniform.
// A split's own ballot is 0 or 1.
__CLARION_INLINE void __clarion_meet_apart(__private __clarion_item_state* self, uint site) {
    self->group->ballot = (ulong)(site + 1) << 32;
}

// Ends such a split, and stops the group if any work-item came to a barrier.
__CLARION_INLINE bool __clarion_rejoin(__private __clarion_item_state* self) {
    __CLARION_MEET();
    const uint met = self->group->ballot >> 32;
    if (met != 0 && __clarion_is_first())
        __clarion_count_shadow(self->report, self->launch, met - 1, __CLARION_DIVERGENCE, __CLARION_NULL, 0,
                               0, 0, self->item, self->group->dissenter);
    __CLARION_MEET();  // All have read the mark before the next vote overwrites it.
    return self->is_stopped = met != 0;
}
