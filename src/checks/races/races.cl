// Data races. Each granule of an object has a cell of three stamps: its last plain write, and two of the
// accesses that work-items may make side by side. Two are enough if they come from different groups where any
// do, and otherwise from different work-items of the latest epoch: whoever writes next is unordered with one
// of them.
//
// An access leaves its stamp before it looks at the others, so of two at the same moment one sees the other.

#define __CLARION_EPOCH_BITS ((ulong)__CLARION_LAST_EPOCH << __CLARION_EPOCH_SHIFT)

// Each can race with more of the others than the one before it.
enum { __CLARION_ATOMIC_READ = 1, __CLARION_PLAIN_READ, __CLARION_ATOMIC_WRITE, __CLARION_PLAIN_WRITE };

__CLARION_INLINE void __clarion_pass_barrier(__private __clarion_item_state* self, uint fences) {
    if (fences & CLK_LOCAL_MEM_FENCE) self->local_epoch = min(self->local_epoch + 1, __CLARION_LAST_EPOCH);
    if (fences & CLK_GLOBAL_MEM_FENCE) self->global_epoch = min(self->global_epoch + 1, __CLARION_LAST_EPOCH);
}

// A sub-group's barrier orders some work-items and not others, which an epoch cannot say.
__CLARION_INLINE void __clarion_lose_order(__private __clarion_item_state* self) {
    self->local_epoch = self->global_epoch = __CLARION_LAST_EPOCH;
}

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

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
    // A load and a store would let two lanes of one vector both see an empty cell. The halves can come
    // from two stamps only if another access is under way, which is then unordered with this one.
    volatile __global uint* halves = (volatile __global uint*)place;
    const uint2 own = as_uint2(stamp);
    return as_ulong((uint2)(atomic_xchg(halves, own.s0), atomic_xchg(halves + 1, own.s1)));
#endif
}

// Never 0, which stands for an unknown value. Small integers, 255 and -1 all differ.
__CLARION_INLINE uint __clarion_digest(__private const uchar* bytes, uint begin, uint end) {
    uint sum = 0;
    for (uint byte = end; byte > begin; --byte) sum = sum * 5 + bytes[byte - 1];
    return sum % 251 + 1;
}

#define __clarion_items_differ(a, b) (((a) ^ (b)) >> __CLARION_ITEM_SHIFT != 0)
#define __clarion_groups_differ(a, b) (((a) ^ (b)) >> __CLARION_ITEM_SHIFT >> item_bits != 0)
#define __clarion_epochs_differ(a, b) ((((a) ^ (b)) & __CLARION_EPOCH_BITS) != 0)

__CLARION_INLINE bool __clarion_is_unordered(ulong earlier, ulong own, uint item_bits) {
    if (earlier == 0 || !__clarion_items_differ(earlier, own)) return false;
    return __clarion_groups_differ(earlier, own) ||
           (!__clarion_epochs_differ(earlier, own) && (own & __CLARION_EPOCH_BITS) != __CLARION_EPOCH_BITS);
}

// Whether `stamp` can race with nothing that `newer` could not.
__CLARION_INLINE bool __clarion_is_outdone(ulong stamp, ulong newer, uint item_bits) {
    if (stamp == 0) return true;
    if (__clarion_groups_differ(stamp, newer)) return false;
    return __clarion_epochs_differ(stamp, newer) ||
           (!__clarion_items_differ(stamp, newer) && (uchar)stamp < (uchar)newer);
}

// These two give the stamp of an access that races with their own, or 0.
__CLARION_INLINE ulong __clarion_stamp_write(volatile __global __clarion_cell* cell, ulong own,
                                             uint item_bits, bool is_local, __private bool* is_same_value) {
    const ulong writer = __clarion_exchange(&cell->writer, own, is_local);
    const ulong first = cell->first, second = cell->second;
    if (__clarion_is_unordered(first, own, item_bits)) return first;
    if (__clarion_is_unordered(second, own, item_bits)) return second;
    *is_same_value = (uchar)own != 0 && (uchar)own == (uchar)writer;
    return __clarion_is_unordered(writer, own, item_bits) ? writer : 0;
}

__CLARION_INLINE ulong __clarion_stamp_shared(volatile __global __clarion_cell* cell, ulong own,
                                              uint item_bits, bool is_local) {
    ulong first = cell->first;
    const ulong second = cell->second;
    const bool comes_first = __clarion_is_outdone(first, own, item_bits);
    if (comes_first) first = __clarion_exchange(&cell->first, own, is_local);
    const ulong writer = cell->writer;

    const bool is_beside_first = __clarion_is_unordered(first, own, item_bits);
    if (is_beside_first) {
        const ulong kept = comes_first ? own : first, spare = comes_first ? first : own;
        const bool adds_a_group =
            __clarion_groups_differ(spare, kept) && !__clarion_groups_differ(second, kept);
        if (adds_a_group || !__clarion_is_unordered(second, kept, item_bits)) cell->second = spare;
    }

    if (__clarion_is_unordered(writer, own, item_bits)) return writer;
    if ((uchar)own == __CLARION_ATOMIC_READ) return 0;
    const uchar rival = (uchar)own == __CLARION_PLAIN_READ ? __CLARION_ATOMIC_WRITE : __CLARION_PLAIN_READ;
    if ((uchar)first == rival && is_beside_first) return first;
    return (uchar)second == rival && __clarion_is_unordered(second, own, item_bits) ? second : 0;
}

// An access counts once, for its first granule in the worst kind of race. rewrite::Access describes `value`.
__CLARION_NOINLINE void __clarion_use_cells(__global uchar* shadow, ulong slot, uint object, size_t offset,
                                            uint size, uint role, __private const uchar* value,
                                            uint value_size, uint value_step, uint site, uint item,
                                            uint item_bits, uint local_epoch, uint global_epoch,
                                            __global uint* report) {
    __global const __clarion_view* view = __clarion_view_of(shadow, slot, object, __CLARION_HAS_CELLS);
    if (!view) return;
    const bool is_local = view->flags & __CLARION_IS_LOCAL;
    const uint bits = view->granule_bits;
    volatile __global __clarion_cell* cells =
        (volatile __global __clarion_cell*)(shadow + (is_local ? slot : 0) + view->cells);
    const ulong own = (ulong)item << __CLARION_ITEM_SHIFT |
                      (ulong)(is_local ? local_epoch : global_epoch) << __CLARION_EPOCH_SHIFT |
                      min(site + 1, __CLARION_LAST_SITE) << __CLARION_SITE_SHIFT;
    if ((own & __CLARION_EPOCH_BITS) == __CLARION_EPOCH_BITS)
        __clarion_note_omission(report, __CLARION_LOST_ORDER);

    ulong rival = 0;
    size_t contested = 0;
    bool is_harmless = true;
    for (size_t granule = offset >> bits; granule << bits < offset + size; ++granule) {
        bool is_same_value = false;
        ulong found;
        if (role == __CLARION_PLAIN_WRITE) {
            const uint begin = (granule << bits > offset ? (granule << bits) - offset : 0) * value_step;
            const uint end = min(begin + (value_step << bits), value_size);
            const uint digest = value_size != 0 ? __clarion_digest(value, begin, end) : 0;
            found = __clarion_stamp_write(cells + granule, own | digest, item_bits, is_local, &is_same_value);
        } else {
            found = __clarion_stamp_shared(cells + granule, own | role, item_bits, is_local);
        }
        if (found == 0 || (rival != 0 && (is_same_value || !is_harmless))) continue;
        rival = found;
        contested = granule;
        is_harmless = is_same_value;
    }
    if (rival == 0) return;
    __clarion_count_shadow(report, site, is_harmless ? __CLARION_SAME_VALUE_RACE : __CLARION_RACE, object,
                           contested << bits, 1 << bits, view->size, item, rival);
}

__CLARION_INLINE void __clarion_check_races(__private const __clarion_item_state* self, uint site,
                                            __clarion_provenance provenance, size_t address, uint size,
                                            uint role, __private const uchar* value, uint value_size,
                                            uint value_step) {
    if (!__clarion_is_among(self->with_cells, provenance.object)) return;
    __clarion_use_cells(self->shadow, self->slot, provenance.object, address - provenance.start, size, role,
                        value, value_size, value_step, site, self->item, self->item_bits, self->local_epoch,
                        self->global_epoch, self->report);
}
