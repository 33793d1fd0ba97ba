// Ends a loop in which access after access is left out. Unchecked it would crash, but here it could run for
// ever: a bad read gives zero, so a search never finds its key.

#define __CLARION_MOST_SKIPS (1u << 20)

// Only a launch that gives a counted loop a doubtful limit watches such loops, in a build of its own.
#ifndef __CLARION_IF_DOUBTED
#define __CLARION_IF_DOUBTED(text)
#endif

// A work-item's account of one run of a loop.
typedef struct {
    uint earlier_skips;
    uint barriers, is_ended;  // Of a loop with barriers; the same for the whole group.
} __clarion_loop;

__CLARION_INLINE void __clarion_begin_loop(__private const __clarion_state* state,
                                           __private __clarion_loop* loop) {
    loop->earlier_skips = state->skips.count;
    loop->barriers = loop->is_ended = 0;
}

__CLARION_INLINE __global __clarion_tally* __clarion_tallies_of(__global uint* report, uint site) {
    return (__global __clarion_tally*)((__global __clarion_report_head*)report + 1) +
           site * __CLARION_FAULT_KINDS;
}

// A launch may have millions of work-items, so the limit falls as the faults of all of them add up, and to
// almost nothing once the loop has been ended for one.
__CLARION_NOINLINE bool __clarion_runs_away(__global uint* report, uint loop, uint skips, uint last_site) {
    volatile __global __clarion_tally* own = __clarion_tallies_of(report, loop);
    volatile __global __clarion_tally* last = __clarion_tallies_of(report, last_site);
    uint weight = 0;
    for (uint kind = 0; kind < __CLARION_FAULT_KINDS; ++kind)
        weight += last[kind].count_low / __CLARION_MOST_SKIPS;
    if (skips <= (own->ended_loop != 0 ? 16 : __CLARION_MOST_SKIPS / max(weight, 1u))) return false;

    own->ended_loop = loop + 1;
    // The loops around it are ended next, but it keeps the blame.
    for (uint kind = 0; kind < __CLARION_FAULT_KINDS; ++kind) {
        if (last[kind].ended_loop == 0) last[kind].ended_loop = loop + 1;
    }
    return true;
}

__CLARION_INLINE bool __clarion_goes_on(__private const __clarion_state* state, uint site,
                                        __private __clarion_loop* loop) {
    if (__builtin_expect(state->skips.count == loop->earlier_skips, 1)) return true;
    return !__clarion_runs_away(state->report, site, state->skips.count - loop->earlier_skips,
                                state->skips.last_site);
}

// For a loop that nothing could begin. Its `earlier_skips` starts at the greatest value.
__CLARION_INLINE bool __clarion_begins_or_goes_on(__private const __clarion_state* state, uint site,
                                                  __private __clarion_loop* loop) {
    if (state->skips.count < loop->earlier_skips) __clarion_begin_loop(state, loop);
    return __clarion_goes_on(state, site, loop);
}

// A group has to leave a loop with barriers together, and has no barrier to spare for a vote. So before one
// of the loop's own, any of its work-items may claim an exit for it, and before the next all look whether one
// did. If another group holds that exit, they try the next one later.
__CLARION_NOINLINE bool __clarion_agrees_to_leave(__global uint* report, uint launch, uint loop, uint skips,
                                                  uint last_site, bool may_claim, uint group, uint group_size,
                                                  uint attempt) {
    volatile __global __clarion_exit* way_out =
        ((__global __clarion_report_head*)report)->exits + (group + attempt) % __CLARION_EXITS;
    const uint name = (group << 8 | launch) + 1;
    if (may_claim) {
        if (skips != 0 && __clarion_runs_away(report, loop, skips, last_site) &&
            atomic_cmpxchg(&way_out->group, 0, name) == 0)
            way_out->loop = loop + 1;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        return false;
    }
    if (way_out->group != name || way_out->loop != loop + 1) return false;
    if (atomic_inc(&way_out->leavers) == group_size - 1) {
        way_out->leavers = way_out->loop = 0;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        way_out->group = 0;
    }
    return true;
}

// Goes before each barrier of the loop. The group confers at the last two of every 64.
__CLARION_INLINE void __clarion_confer(__private const __clarion_state* state, uint site,
                                       __private __clarion_loop* loop) {
    const uint phase = loop->barriers % 64, attempt = loop->barriers / 64;
    ++loop->barriers;
    if (__builtin_expect(phase < 62, 1)) return;
    const uint group =
        get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
    const uint skips = loop->is_ended ? 0 : state->skips.count - loop->earlier_skips;
    loop->is_ended |=
        __clarion_agrees_to_leave(state->report, state->launch, site, skips, state->skips.last_site,
                                  phase == 62, group, __clarion_ranks(), attempt);
}
