// Wide cells, for what compact ones cannot hold. Each has its last plain write, and two of the accesses that
// work-items may make side by side. Under barriers alone two are enough if they are as far apart as any:
// whoever writes next is unordered with one of them. `layout` has the shifts of step, turn, epoch and
// work-item.
//
// An access leaves its stamp before it looks at the others, so of two at the same moment one sees the other.

#if !__CLARION_COMPACT_CELLS || __CLARION_USES_SLOTS

typedef struct {
    ulong own;  // Its stamp, without the last eight bits.
    ulong offset, object_size, address;
    uint4 layout;
    __clarion_sub_group sub_group;
    uint manner, item_bits, granule_bits;
    uint site, object, is_local;
    uint log_capacity;
} __clarion_wide_access;

// PoCL runs a group's work-items one after another, so its local memory needs no atomics.
__CLARION_INLINE ulong __clarion_exchange(volatile __global ulong* place, ulong stamp, bool is_local) {
    if (__CLARION_POCL_CPU && is_local) {
        const ulong before = *place;
        *place = stamp;
        return before;
    }
#ifdef cl_khr_int64_base_atomics
    return atom_xchg(place, stamp);
#else
    // A load and a store would let two lanes of one vector both see an empty cell. Where two accesses mix
    // their halves, the one whose second half stays puts back its first.
    volatile __global uint* halves = (volatile __global uint*)place;
    const uint2 own = as_uint2(stamp);
    const uint2 before = (uint2)(atomic_xchg(halves, own.s0), atomic_xchg(halves + 1, own.s1));
    if (halves[0] != own.s0 && halves[1] == own.s1) atomic_xchg(halves, own.s0);
    return as_ulong(before);
#endif
}

#define __CLARION_ACCESS __private const __clarion_wide_access* access

// 0 within a work-item, 1 within a sub-group, 2 within a group, and 3 between groups. Only this work-item's
// sub-group is known, so all others pass for one.
__CLARION_INLINE uint __clarion_distance(__CLARION_ACCESS, ulong one, ulong other) {
    const uint first = one >> access->layout.w, second = other >> access->layout.w;
    if (first == second || (first ^ second) >> access->item_bits != 0) return first == second ? 0 : 3;
    const uint start = access->sub_group.first, count = access->sub_group.count;
    return (first - start < count) == (second - start < count) ? 1 : 2;
}

// By barriers alone. An access in epoch 0 is taken to precede all others of its group.
__CLARION_INLINE bool __clarion_is_unordered(__CLARION_ACCESS, ulong earlier) {
    if (earlier == 0) return false;
    const uint4 layout = access->layout;
    const uint distance = __clarion_distance(access, earlier, access->own);
    if (distance == 3) return true;
    const ulong apart = earlier ^ access->own;
    if (__clarion_field(apart, layout.z, layout.w) != 0 || __clarion_field(earlier, layout.z, layout.w) == 0)
        return false;
    if (distance == 2 || (access->manner & __CLARION_BY_COPY)) return true;
    return distance == 1 && __clarion_field(apart, layout.y, layout.z) == 0;
}

// What follows a copy in its group is for the check of copies, so it is kept as in epoch 0.
__CLARION_INLINE ulong __clarion_kept_stamp(__CLARION_ACCESS) {
    const ulong time = __clarion_field(access->own, access->layout.x, access->layout.w) << access->layout.x;
    return access->manner & __CLARION_BY_COPY ? access->own ^ time : access->own;
}

// `earlier` races with the access unless atomics order them. Only the host can tell that.
__CLARION_INLINE ulong __clarion_judge(__CLARION_ACCESS, __global __clarion_log_head* log,
                                       __global uint* report, __private ulong* last_suspect, uint granule,
                                       ulong earlier, ulong flags, bool earlier_modifies) {
    const uint code = __clarion_field(earlier, __CLARION_WIDE_CODE_SHIFT, access->layout.x);
    const ulong rival = __clarion_rival(earlier >> access->layout.w, code) | flags;
    const uint4 layout = access->layout;
    const bool has_just_begun =
        __clarion_field(access->own, layout.x, layout.w) == 1UL << (layout.z - layout.x);
    if (!__CLARION_LOGS_ORDER || has_just_begun || !__clarion_has_released(log)) return rival;
    // A loop over what one work-item wrote needs one verdict.
    const ulong pair =
        (earlier >> 8 << 8 | (flags & __CLARION_SAME_VALUE ? 1 : 0)) + access->site * 0x9e3779b97f4a7c15UL;
    if (pair == *last_suspect) return 0;
    *last_suspect = pair;
    const uint kind = flags & __CLARION_SAME_VALUE ? __CLARION_SAME_VALUE_RACE : __CLARION_RACE;
    const __clarion_suspect suspect = {earlier,
                                       access->own,
                                       rival,
                                       ((access->offset >> access->granule_bits) + granule)
                                           << access->granule_bits,
                                       access->object_size,
                                       access->sub_group,
                                       access->site,
                                       access->object,
                                       access->site * __CLARION_FAULT_KINDS + kind,
                                       1 << access->granule_bits,
                                       access->is_local,
                                       earlier_modifies};
    __clarion_log_suspect(log, access->log_capacity, report, &suspect);
    return 0;
}

#define __CLARION_JUDGING \
    __global __clarion_log_head *log, __global uint *report, __private ulong *last_suspect, uint granule
#define __CLARION_JUDGE(earlier, flags, modifies) \
    __clarion_judge(access, log, report, last_suspect, granule, earlier, flags, modifies)

// `scalar_size` is 0 unless the granule is a whole scalar, whose value is then `scalar`.
__CLARION_INLINE ulong __clarion_stamp_wide_write(__CLARION_ACCESS, __CLARION_JUDGING,
                                                  volatile __global __clarion_wide_cell* cell, uint digest,
                                                  ulong scalar, uint scalar_size) {
    const ulong before = cell->writer;
    // Whoever writes next differs from one of this work-item's two values.
    const bool changes =
        before != 0 && (before ^ access->own) >> access->layout.y == 0 && (uchar)before != digest;
    const ulong writer = __clarion_exchange(
        &cell->writer, __clarion_kept_stamp(access) | (changes ? 0 : digest), access->is_local);
    for (volatile __global ulong* place = &cell->first; place <= &cell->second; ++place) {
        const ulong shared = *place;
        if (!__clarion_is_unordered(access, shared)) continue;
        const ulong rival = __CLARION_JUDGE(shared, 0, shared & __CLARION_MODIFIES);
        if (rival != 0) return rival;
        *place = 0;  // If the write follows it, so will all that follows the write.
    }
    if (!__clarion_is_unordered(access, writer)) return 0;
    ulong flags = digest != 0 && (uchar)writer == digest ? __CLARION_SAME_VALUE : 0;
    if (writer == before) flags |= __CLARION_CAME_EARLIER;
    flags = __clarion_confirm_value(flags, access->address, scalar_size, scalar, access->is_local);
    return __CLARION_JUDGE(writer, flags & __CLARION_SAME_VALUE, false);
}

// Whether `stamp` can race with nothing that `own` could not, as far as a cell can afford to tell.
__CLARION_INLINE bool __clarion_is_outdone(__CLARION_ACCESS, ulong stamp, ulong own) {
    if (stamp == 0) return true;
    if (__clarion_is_unordered(access, stamp)) return false;
    const bool is_same_time = (stamp ^ own) >> access->layout.x == 0;
    if (is_same_time) return (stamp & ~own & 0xff) == 0 && (uchar)stamp != (uchar)own;
    return (stamp ^ access->own) >> access->layout.y != 0 || (stamp & ~own & __CLARION_ROLE) == 0;
}

__CLARION_INLINE bool __clarion_replaces_second(__CLARION_ACCESS, ulong first, ulong second, ulong spare) {
    if (second == 0) return true;
    const uint own_reach = __clarion_distance(access, first, spare);
    const bool is_over = __clarion_distance(access, first, second) < 3 &&
                         !__clarion_is_unordered(access, second) &&
                         (second ^ access->own) >> access->layout.y != 0;
    const uint reach = is_over ? 0 : __clarion_distance(access, first, second);
    if (own_reach != reach) return own_reach > reach;
    // Where atomics make order, the latest access is the likeliest to be left out of it.
    const bool covers = (second & ~spare & __CLARION_ROLE) == 0;
    return covers && (__CLARION_LOGS_ORDER || (spare & ~second & __CLARION_ROLE) != 0);
}

// The flags of a rival, plus one; or 0.
__CLARION_INLINE ulong __clarion_clash(__CLARION_ACCESS, ulong shared) {
    if (!__clarion_is_unordered(access, shared)) return 0;
    if (__clarion_conflict(shared, access->manner)) return 1;
    const uint both = (uint)shared | access->manner;
    if ((both & __CLARION_PLAIN_READ) || !(both & __CLARION_MODIFIES)) return 0;
    const uint narrowing =
        max((uint)shared >> __CLARION_NARROWING_SHIFT & 3, access->manner >> __CLARION_NARROWING_SHIFT & 3);
    return __clarion_distance(access, shared, access->own) + narrowing > 3 ? __CLARION_TOO_NARROW + 1 : 0;
}

__CLARION_INLINE ulong __clarion_stamp_wide_shared(__CLARION_ACCESS, __CLARION_JUDGING,
                                                   volatile __global __clarion_wide_cell* cell) {
    const ulong own = __clarion_kept_stamp(access) | access->manner;
    ulong first = cell->first;
    const ulong second = cell->second;
    if (__clarion_is_outdone(access, first, own)) {
        first = __clarion_exchange(&cell->first, own, access->is_local);
        // One from before a barrier still matters to those who did not meet there.
        if (__clarion_is_unordered(access, first) ? __clarion_replaces_second(access, own, second, first)
                                                  : second == 0 && (first & ~own & __CLARION_ROLE) != 0)
            cell->second = first;
    } else if ((first ^ own) >> access->layout.x != 0 || (own & ~first & __CLARION_ROLE) != 0) {
        if (second != own && __clarion_replaces_second(access, first, second, own)) cell->second = own;
    }

    const ulong writer = cell->writer;
    ulong rival = __clarion_is_unordered(access, writer) ? __CLARION_JUDGE(writer, 0, false) : 0;
    for (uint which = 0; which < 2 && rival == 0; ++which) {
        const ulong shared = which == 0 ? first : second, clash = __clarion_clash(access, shared);
        if (clash != 0) rival = __CLARION_JUDGE(shared, clash - 1, shared & __CLARION_MODIFIES);
    }
    return rival;
}

// Gives a rival, or 0, and the work-item's latest suspect.
__CLARION_NOINLINE ulong2 __clarion_stamp_wide_span(volatile __global __clarion_wide_cell* cells, uint count,
                                                    __clarion_wide_access access,
                                                    __global __clarion_log_head* log, __global uint* report,
                                                    ulong last_suspect, __CLARION_VALUE_PARAMETERS) {
    const uint scalar_size = count == 1 && value_step == 1 ? value_size : 0;
    ulong rival = 0;
    for (uint granule = 0; granule < count; ++granule) {
        const uint digest =
            __clarion_digest_of_granule(__CLARION_VALUE_ARGUMENTS, granule, access.granule_bits);
        const ulong found =
            (access.manner & __CLARION_ROLE) == __CLARION_PLAIN_WRITE
                ? __clarion_stamp_wide_write(&access, log, report, &last_suspect, granule, cells + granule,
                                             digest, scalar, scalar_size)
                : __clarion_stamp_wide_shared(&access, log, report, &last_suspect, granule, cells + granule);
        rival = __clarion_worse_rival(rival, found, granule);
    }
    return (ulong2)(rival, last_suspect);
}

#endif
