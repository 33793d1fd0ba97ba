// Data races: takes each access to the kind of cell that the launch has for its memory.

// What all kinds of cell need to know of an access.
typedef struct {
    size_t address, offset, object_size;
    ulong cell;  // The number of the object's first.
    uint site, code, object, manner;
    uint size, granule_bits;
} __clarion_visit;

#define __CLARION_VISIT __private const __clarion_visit* visit

__CLARION_NOINLINE void __clarion_count_race(__global uint* report, uint launch, uint item, uint site,
                                             uint object, size_t object_size, size_t offset,
                                             uint granule_bits, bool is_local, ulong rival, size_t address,
                                             ulong scalar, uint scalar_size) {
    rival = __clarion_confirm_value(rival, address, scalar_size, scalar, is_local);
    const uint kind = rival & __CLARION_SAME_VALUE ? __CLARION_SAME_VALUE_RACE : __CLARION_RACE;
    const size_t granule = (offset >> granule_bits) + (rival >> __CLARION_RIVAL_GRANULE_SHIFT);
    __clarion_count_shadow(report, launch, site, kind, object, granule << granule_bits, 1 << granule_bits,
                           object_size, item, rival);
}

__CLARION_INLINE uint __clarion_granules(__CLARION_VISIT) {
    const uint bits = visit->granule_bits, skew = (uint)visit->offset & ((1u << bits) - 1);
    return ((skew + visit->size - 1) >> bits) + 1;
}

__CLARION_INLINE bool __clarion_is_one_granule(__CLARION_VISIT, uint value_step) {
    return visit->size <= 8 && value_step <= 1 && visit->size == 1u << visit->granule_bits;
}

#define __clarion_scalars_digest() (value_size != 0 ? __clarion_digest(scalar) : 0)

__CLARION_INLINE void __clarion_meet_rival(__CLARION_STATES, __CLARION_VISIT, bool is_local, ulong rival,
                                           __CLARION_VALUE_PARAMETERS) {
    if (__builtin_expect(rival == 0, 1)) return;
    __clarion_count_race(state->report, state->launch, self->item, visit->site, visit->object,
                         visit->object_size, visit->offset, visit->granule_bits, is_local, rival,
                         visit->address, scalar,
                         __clarion_is_one_granule(visit, value_step) ? value_size : 0);
}

#if !__CLARION_COMPACT_CELLS || __CLARION_USES_SLOTS
__CLARION_INLINE void __clarion_visit_wide(__CLARION_STATES, __CLARION_VISIT, volatile __global uchar* cells,
                                           bool is_local, __CLARION_VALUE_PARAMETERS) {
    const __clarion_wide_access access = {
        __clarion_wide_stamp(state, self, is_local) | (ulong)visit->code << __CLARION_WIDE_CODE_SHIFT,
        visit->offset,
        visit->object_size,
        visit->address,
        state->wide_layout,
        {__CLARION_SUB_GROUP},
        visit->manner,
        self->item_bits,
        visit->granule_bits,
        visit->site,
        visit->object,
        is_local,
        state->log_capacity};
    const ulong2 outcome = __clarion_stamp_wide_span(
        (volatile __global __clarion_wide_cell*)cells + visit->cell + (visit->offset >> visit->granule_bits),
        __clarion_granules(visit), access, __clarion_log_of(state), state->report,
        __CLARION_LOGS_ORDER ? self->last_suspect : 0, __CLARION_VALUE_ARGUMENTS);
    if (__CLARION_LOGS_ORDER) self->last_suspect = outcome.y;
    __clarion_meet_rival(state, self, visit, is_local, outcome.x, __CLARION_VALUE_ARGUMENTS);
}
#endif

__CLARION_INLINE void __clarion_visit_local(__CLARION_STATES, __CLARION_VISIT, __CLARION_VALUE_PARAMETERS) {
#if __CLARION_USES_SLOTS
    __clarion_visit_wide(state, self, visit, self->slot, true, __CLARION_VALUE_ARGUMENTS);
#else
    const uint first_item = self->item >> self->item_bits << self->item_bits;
    const uint rank = visit->manner & __CLARION_BY_COPY ? __CLARION_RANK_OF_COPY : self->item - first_item;
    const uint own = (self->local_epoch + 1) << __CLARION_LOCAL_EPOCH_SHIFT |
                     rank << __CLARION_LOCAL_RANK_SHIFT | visit->code << 1 | (visit->manner & 1);
    const uint granule = (uint)visit->cell + ((uint)visit->offset >> visit->granule_bits);
    volatile __local uint* writers = state->local_shadow + 2 * granule;
    const bool looks = __CLARION_HAS_LOCAL_MAPS && (visit->manner & __CLARION_ROLE) != __CLARION_PLAIN_WRITE;
    uint manner = visit->manner;
    if (__builtin_expect(__clarion_is_one_granule(visit, value_step), 1)) {
        const bool is_marked = !looks || __clarion_local_marks(state, self)[granule] != 0;
        if (__builtin_expect(
                is_marked & __clarion_try_local(writers, own, &manner, __clarion_scalars_digest()), 1)) {
            self->has_seen_mark = looks;
            return;
        }
    }
    const ulong rival = __clarion_stamp_local_span(writers, __clarion_granules(visit), visit->granule_bits,
                                                   own, manner, first_item, __CLARION_VALUE_ARGUMENTS);
    __clarion_meet_rival(state, self, visit, true, rival, __CLARION_VALUE_ARGUMENTS);
#endif
}

__CLARION_INLINE void __clarion_visit_global(__CLARION_STATES, __CLARION_VISIT, __CLARION_VALUE_PARAMETERS) {
#if __CLARION_COMPACT_CELLS
    const uint4 layout = state->compact_layout;
    const uint epoch = (self->global_epoch + 1) & __clarion_last(layout.y, layout.z);
    const ulong own = (ulong)state->generation << __CLARION_GENERATION_SHIFT |
                      __clarion_field((ulong)self->item << layout.z, 0, __CLARION_GENERATION_SHIFT) |
                      (ulong)epoch << layout.y | visit->code << __CLARION_ENTRY_CODE_SHIFT |
                      (visit->manner & __CLARION_ROLE);
    volatile __global ulong* place = state->cells + visit->cell + (visit->offset >> visit->granule_bits);
    const ulong whole = __clarion_with_digest(own, __clarion_scalars_digest(), layout);
    uint manner = visit->manner;
    if (__builtin_expect(__clarion_is_one_granule(visit, value_step) &&
                             __clarion_try_global(place, whole, &manner, layout),
                         1))
        return;
    const ulong rival =
        __clarion_stamp_global_span(place, __clarion_granules(visit), visit->granule_bits, own, manner,
                                    layout, self->item_bits, __CLARION_VALUE_ARGUMENTS);
    __clarion_meet_rival(state, self, visit, false, rival, __CLARION_VALUE_ARGUMENTS);
#else
    __clarion_visit_wide(state, self, visit, state->shadow + __clarion_wide_cells_place(state), false,
                         __CLARION_VALUE_ARGUMENTS);
#endif
}

// `event` has the traits of an atomic access, or is 0. rewrite::Access describes `value`.
__CLARION_INLINE void __clarion_check_races(__CLARION_STATES, uint site, uint code,
                                            __private const __clarion_provenance* provenance, uint to,
                                            size_t address, uint size, uint manner, uint event,
                                            __private const uchar* value, uint value_size, uint value_step) {
    const uint object = provenance->object, local_view = __clarion_local_view_of(state, self, provenance, to);
    const bool is_local = to == __clarion_to_local || local_view != 0;
    self->has_seen_mark = false;
    if (event == 0) {
        __clarion_close_event(state, self);
    } else {
        event |=
            (manner & 3 << __CLARION_NARROWING_SHIFT) | (is_local ? __CLARION_OF_LOCAL : __CLARION_OF_GLOBAL);
        __clarion_open_event(state, self, address, event);
    }
    if (is_local ? local_view == 0 : !(provenance->view & __CLARION_IN_GLOBAL)) return;
    if (self->item_bits == 0) manner &= ~__CLARION_BY_COPY;  // A lone work-item's copy needs no barrier.

    const ulong view = is_local ? local_view : provenance->view;
    const __clarion_visit visit = {address,
                                   __clarion_offset_in(provenance, address, is_local),
                                   provenance->size,
                                   __clarion_first_granule(view),
                                   site,
                                   code,
                                   object,
                                   manner,
                                   size,
                                   __clarion_granule_bits(view)};
    __private const uchar* bytes = value_size > 8 ? value : 0;
    const ulong scalar = __clarion_gather(value, value_size > 8 ? 0 : value_size);
    if (is_local) {
        __clarion_visit_local(state, self, &visit, __CLARION_VALUE_ARGUMENTS);
    } else {
        __clarion_visit_global(state, self, &visit, __CLARION_VALUE_ARGUMENTS);
    }
}
