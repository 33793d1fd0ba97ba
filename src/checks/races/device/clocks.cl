// A work-item's time: its epochs, turns and steps. The unit defines __CLARION_SUB_GROUPS, as 1 if it has any.

#define __CLARION_STATES __private const __clarion_state *state, __private __clarion_item_state *self

// The greatest value of the field between two shifts.
#define __clarion_last(from, to) ((1u << ((to) - (from))) - 1)

// A sub-group's work-items are taken to follow one another in their group.
#if __CLARION_SUB_GROUPS
#define __CLARION_SUB_GROUP self->item - get_sub_group_local_id(), get_sub_group_size()
#else
#define __CLARION_SUB_GROUP self->item >> self->item_bits << self->item_bits, 1u << self->item_bits
#endif

// These name the driver's own constants, and so are macros. NVIDIA lacks a work-item's scope, which others
// number first.
#define __CLARION_NARROWING(scope)                \
    (((scope) == memory_scope_work_group    ? 1u  \
      : (scope) < memory_scope_work_group   ? 3u  \
      : __CLARION_IS_SUB_GROUP_SCOPE(scope) ? 2u  \
                                            : 0u) \
     << __CLARION_NARROWING_SHIFT)
#if __CLARION_SUB_GROUPS
#define __CLARION_IS_SUB_GROUP_SCOPE(scope) ((scope) == memory_scope_sub_group)
#else
#define __CLARION_IS_SUB_GROUP_SCOPE(scope) false
#endif
#define __CLARION_TRAITS_OF_ORDER(order)                                           \
    ((order) == memory_order_relaxed   ? 0                                         \
     : (order) == memory_order_acquire ? __CLARION_ACQUIRES                        \
     : (order) == memory_order_release ? __CLARION_RELEASES                        \
                                       : __CLARION_ACQUIRES | __CLARION_RELEASES | \
                                             ((order) == memory_order_acq_rel ? 0 : __CLARION_SEQUENTIAL))

__CLARION_INLINE ulong __clarion_wide_stamp(__CLARION_STATES, bool is_local) {
    const uint4 layout = state->wide_layout;
    const uint epoch =
        ((is_local ? self->local_epoch : self->global_epoch) + 1) & __clarion_last(layout.z, layout.w);
    return (ulong)self->item << layout.w | (ulong)epoch << layout.z |
           (ulong)(is_local ? self->local_turn : self->global_turn) << layout.y |
           (ulong)self->step << layout.x;
}

__CLARION_INLINE void __clarion_close_event(__CLARION_STATES) {
    if (!__CLARION_LOGS_ORDER || self->open_event == 0) return;
    __clarion_end_event(__clarion_log_of(state), self->open_event - 1);
    self->open_event = 0;
}

// It stays open until the work-item's next access, fence or barrier.
__CLARION_INLINE void __clarion_open_event(__CLARION_STATES, ulong address, uint traits) {
    if (!__CLARION_LOGS_ORDER) return;
    __global __clarion_log_head* log = __clarion_log_of(state);
    if (self->open_event != 0 && __clarion_repeats_event(log, self->open_event - 1, address, traits)) return;
    __clarion_close_event(state, self);
    const bool releases = traits & __CLARION_RELEASES;
    if (!(traits & (__CLARION_EVENT_READS | __CLARION_EVENT_WRITES))) self->has_release_fence |= releases;
    if ((traits & __CLARION_EVENT_WRITES) && (releases || self->has_release_fence))
        __clarion_note_release(log);
    if (self->step == __clarion_last(state->wide_layout.x, state->wide_layout.y)) {
        log->lost_count = 1;
        return;
    }
    ++self->step;
    self->open_event = __clarion_log_event(
        log, state->log_capacity, self->item_bits, address, __clarion_wide_stamp(state, self, true),
        __clarion_wide_stamp(state, self, false), __CLARION_SUB_GROUP, traits);
}

// `traits` has its order and its narrowing.
__CLARION_INLINE void __clarion_pass_fence(__CLARION_STATES, uint fences, uint traits) {
    if (fences & CLK_LOCAL_MEM_FENCE) traits |= __CLARION_OF_LOCAL;
    if (fences & CLK_GLOBAL_MEM_FENCE) traits |= __CLARION_OF_GLOBAL;
    __clarion_open_event(state, self, 0, traits & ~__CLARION_SEQUENTIAL);
    if (__CLARION_LOGS_ORDER) self->open_event = 0;  // When it ended does not matter.
}

// An epoch that reaches `last` stays there, and is 0 in a stamp.
__CLARION_NOINLINE void __clarion_lose_order(__global uint* report, __global __clarion_log_head* log) {
    __clarion_note_omission(report, __CLARION_LOST_ORDER);
    if (__CLARION_LOGS_ORDER) log->lost_count = 1;
}

__CLARION_INLINE void __clarion_next_epoch(__private const __clarion_state* state, __private uint* epoch,
                                           __private uint* turn, uint last) {
    *turn = 0;
    *epoch = min(*epoch + 1, last);
    if (*epoch == last) __clarion_lose_order(state->report, __clarion_log_of(state));
}

__CLARION_INLINE void __clarion_next_turn(__private const __clarion_state* state, __private uint* epoch,
                                          __private uint* turn) {
    const uint4 layout = state->wide_layout;
    if (*turn < __clarion_last(layout.y, layout.z)) {
        ++*turn;
        return;
    }
    *epoch = __clarion_last(layout.z, layout.w);
    __clarion_lose_order(state->report, __clarion_log_of(state));
}

__CLARION_INLINE void __clarion_next_local_epoch(__CLARION_STATES) {
#if __CLARION_USES_SLOTS
    __clarion_next_epoch(state, &self->local_epoch, &self->local_turn,
                         __clarion_last(state->wide_layout.z, state->wide_layout.w));
#else
    const uint epoch = self->local_epoch + 1;
    if ((epoch & 15) == 15)
        __clarion_drop_stale(state->local_shadow, 2 * __clarion_local_granules(state), epoch,
                             __clarion_rank(), __clarion_ranks());
    self->local_epoch = epoch == __CLARION_LOCAL_EPOCHS ? 0 : epoch;
#endif
}

__CLARION_INLINE void __clarion_pass_sub_group_barrier(__CLARION_STATES, uint fences, uint narrowing) {
    __clarion_close_event(state, self);
    if (fences & CLK_LOCAL_MEM_FENCE) __clarion_next_turn(state, &self->local_epoch, &self->local_turn);
    if ((fences & CLK_GLOBAL_MEM_FENCE) && narrowing <= 2 << __CLARION_NARROWING_SHIFT)
        __clarion_next_turn(state, &self->global_epoch, &self->global_turn);
}

// The scope bears on global memory alone.
__CLARION_INLINE void __clarion_pass_barrier(__CLARION_STATES, uint fences, uint narrowing) {
    __clarion_close_event(state, self);
    if (fences & CLK_LOCAL_MEM_FENCE) __clarion_next_local_epoch(state, self);
    if (!(fences & CLK_GLOBAL_MEM_FENCE)) return;
    if (narrowing > 1 << __CLARION_NARROWING_SHIFT) {
        __clarion_pass_sub_group_barrier(state, self, CLK_GLOBAL_MEM_FENCE, narrowing);
        return;
    }
    const uint last = __CLARION_COMPACT_CELLS
                          ? __clarion_last(state->compact_layout.y, state->compact_layout.z)
                          : __clarion_last(state->wide_layout.z, state->wide_layout.w);
    __clarion_next_epoch(state, &self->global_epoch, &self->global_turn, last);
}
