// Compact cells of global memory; stamps.h has their layout. `layout` has an entry's bits, and the shifts of
// epoch and work-item. An access in epoch 0 is taken to precede all others of its group.

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#define __clarion_field(word, from, to) (((word) & ((1UL << (to)) - 1)) >> (from))
#define __clarion_conflict(one, other) ((((one) | (other)) & __CLARION_ROLE) == __CLARION_ROLE)

#if __CLARION_COMPACT_CELLS

#define __clarion_is_plain_write(entry) (((entry)&__CLARION_ROLE) == __CLARION_PLAIN_WRITE)
#define __clarion_is_weakest(entry) (((entry)&__CLARION_ROLE) == __CLARION_ATOMIC_READ)
#define __clarion_covers(entry, other) (((other) & ~(entry)&__CLARION_ROLE) == 0)
#define __clarion_is_flagged(entry) (((entry)&__CLARION_ENTRY_FLAG) != 0)

// How an access stands to a cell's first.
enum { __clarion_by_same_item, __clarion_in_later_epoch, __clarion_by_other_item, __clarion_by_other_group };

typedef struct {
    ulong who;  // The generation, the work-item and the epoch, in their places.
    uint first, inner, outer;
} __clarion_entries;

__CLARION_INLINE void __clarion_unpack(__private __clarion_entries* entries, ulong cell, uint4 layout) {
    entries->who = cell >> layout.y << layout.y;
    entries->first = __clarion_field(cell, 0, layout.x);
    entries->inner = __clarion_field(cell, layout.x, 2 * layout.x);
    entries->outer = __clarion_field(cell, 2 * layout.x, layout.y);
}

#define __clarion_pack(entries, layout) \
    (entries.who | (ulong)entries.outer << 2 * layout.x | (ulong)entries.inner << layout.x | entries.first)

__CLARION_INLINE uint __clarion_standing(ulong cell, ulong own, uint4 layout, uint item_bits, bool by_copy) {
    const ulong apart = cell ^ own;
    if (apart >> layout.z >> item_bits != 0) return __clarion_by_other_group;
    if (__clarion_field(apart, layout.y, layout.z) != 0 || __clarion_field(own, layout.y, layout.z) == 0)
        return __clarion_in_later_epoch;
    return apart >> layout.z != 0 || by_copy ? __clarion_by_other_item : __clarion_by_same_item;
}

__CLARION_INLINE bool __clarion_writes_alike(__private const __clarion_entries* cell,
                                             __private const __clarion_entries* own) {
    return __clarion_is_plain_write(cell->first & own->first) && own->outer != 0 && own->outer == cell->outer;
}

// An outer entry that may be this work-item's own, or its group's, is passed over: the first is no weaker.
__CLARION_INLINE ulong __clarion_global_rival(__private const __clarion_entries* cell,
                                              __private const __clarion_entries* own, uint standing,
                                              uint item, bool by_copy) {
    const bool is_unordered = standing >= __clarion_by_other_item;
    const bool is_foreign = standing == __clarion_by_other_group;
    const ulong of_other_group = __CLARION_UNNAMED | __CLARION_FOREIGN;
    const bool is_alike = __clarion_writes_alike(cell, own);
    const ulong first = is_unordered && __clarion_conflict(cell->first, own->first)
                            ? __clarion_rival(item, cell->first >> __CLARION_ENTRY_CODE_SHIFT)
                            : 0;
    if (first != 0 && !is_alike) return first;
    if (__clarion_is_flagged(cell->first)) {
        if (is_alike) return first != 0 ? first | __CLARION_SAME_VALUE : 0;
        const ulong fellow =
            __clarion_rival(0, cell->inner >> __CLARION_ENTRY_CODE_SHIFT) | __CLARION_UNNAMED;
        if (__clarion_is_flagged(cell->inner)) return fellow | of_other_group;
        return standing == __clarion_by_same_item ? fellow : 0;
    }

    const bool is_firsts = __clarion_is_flagged(cell->inner);
    if (cell->inner != 0 && __clarion_conflict(cell->inner, own->first) &&
        (is_firsts ? is_unordered : is_foreign))
        return __clarion_rival(item, cell->inner >> __CLARION_ENTRY_CODE_SHIFT) |
               (is_firsts ? 0 : of_other_group);
    if (first != 0) return first | __CLARION_SAME_VALUE;

    if (cell->outer == 0 || __clarion_is_plain_write(cell->first) ||
        !__clarion_conflict(cell->outer, own->first))
        return 0;
    const ulong outer = __clarion_rival(0, cell->outer >> __CLARION_ENTRY_CODE_SHIFT) | __CLARION_UNNAMED;
    if (__clarion_is_flagged(cell->outer) != is_foreign) return outer | of_other_group;
    return standing == __clarion_by_same_item || (standing == __clarion_by_other_item && by_copy) ? outer : 0;
}

__CLARION_INLINE void __clarion_drop_fellow(__private __clarion_entries* cell) {
    if (!__clarion_is_flagged(cell->first)) return;
    cell->first &= ~__CLARION_ENTRY_FLAG;
    cell->inner = 0;
}

// Of racing writes the first stays, with one fellow, so that a crowd of them does not contend for the cell.
__CLARION_INLINE void __clarion_add_write(__private __clarion_entries* cell,
                                          __private const __clarion_entries* own, uint standing) {
    const bool is_unordered = standing >= __clarion_by_other_item;
    const bool is_alike = __clarion_writes_alike(cell, own), has_fellow = __clarion_is_flagged(cell->first);
    if (is_unordered && __clarion_is_plain_write(cell->first)) {
        const bool is_foreign = standing == __clarion_by_other_group;
        if (!is_alike || __clarion_is_flagged(cell->inner) || (has_fellow && !is_foreign)) return;
        cell->first |= __CLARION_ENTRY_FLAG;
        cell->inner = own->first | (is_foreign ? __CLARION_ENTRY_FLAG : 0);
        return;
    }
    if (has_fellow && is_alike && (standing == __clarion_by_same_item || __clarion_is_flagged(cell->inner)))
        return;
    __clarion_drop_fellow(cell);
    // An earlier access matters only to one that writes this value too.
    if (is_unordered) {
        cell->inner = 0;
    } else if (standing == __clarion_in_later_epoch) {
        cell->inner = is_alike ? cell->inner & ~__CLARION_ENTRY_FLAG : cell->first;
    } else if (!is_alike && !__clarion_is_flagged(cell->inner)) {
        cell->inner = cell->first | __CLARION_ENTRY_FLAG;
    }
    cell->who = own->who;
    cell->first = own->first;
    cell->outer = own->outer;
}

__CLARION_INLINE void __clarion_add_later(__private __clarion_entries* cell,
                                          __private const __clarion_entries* own) {
    const uint inner = cell->inner & ~__CLARION_ENTRY_FLAG;
    const bool keeps_inner = inner != 0 && !__clarion_is_plain_write(cell->first) &&
                             (__clarion_is_plain_write(inner) || __clarion_covers(own->first, cell->first));
    if (__clarion_is_plain_write(cell->first) || !__clarion_is_flagged(cell->outer)) cell->outer = 0;
    cell->inner = keeps_inner ? inner : __clarion_covers(own->first, cell->first) ? 0 : cell->first;
    cell->who = own->who;
    cell->first = own->first;
}

__CLARION_INLINE void __clarion_add_beside(__private __clarion_entries* cell,
                                           __private const __clarion_entries* own, bool is_foreign) {
    if (__clarion_is_plain_write(cell->first)) return;
    const bool takes_over = __clarion_is_weakest(cell->first) && !__clarion_is_weakest(own->first) &&
                            (!is_foreign || cell->inner == 0);
    const uint spare = (takes_over ? cell->first : own->first) | (is_foreign ? __CLARION_ENTRY_FLAG : 0);
    const bool is_stronger = __clarion_is_weakest(cell->outer) && !__clarion_is_weakest(spare);
    if (takes_over && is_foreign) cell->outer = 0;
    if (cell->outer == 0 || (is_foreign == __clarion_is_flagged(cell->outer) ? is_stronger : is_foreign))
        cell->outer = spare;
    if (!takes_over) return;
    cell->who = own->who;
    cell->first = own->first;
}

// For any access but a plain write.
__CLARION_INLINE void __clarion_add_shared(__private __clarion_entries* cell,
                                           __private const __clarion_entries* own, uint standing) {
    if (standing == __clarion_in_later_epoch) {
        __clarion_drop_fellow(cell);
        __clarion_add_later(cell, own);
    } else if (standing != __clarion_by_same_item) {
        __clarion_add_beside(cell, own, standing == __clarion_by_other_group);
    } else if (__clarion_is_weakest(cell->first)) {
        cell->first = own->first;
    } else if (!__clarion_is_flagged(cell->first | cell->inner) &&
               (__clarion_is_plain_write(cell->first) || !__clarion_covers(cell->first, own->first))) {
        cell->inner = own->first | __CLARION_ENTRY_FLAG;
    }
}

// What follows a copy in its group is for the check of copies, so it is kept as in epoch 0.
#define __clarion_as_kept(own, layout, by_copy) \
    ((by_copy) ? own ^ __clarion_field(own, layout.y, layout.z) << layout.y : own)

// Gives a rival, or 0.
__CLARION_INLINE ulong __clarion_stamp_global(volatile __global ulong* place, ulong own, uint4 layout,
                                              uint item_bits, bool by_copy) {
    __clarion_entries mine;
    __clarion_unpack(&mine, __clarion_as_kept(own, layout, by_copy), layout);
    ulong word = *place;
    for (bool came_earlier = true;; came_earlier = false) {
        __clarion_entries cell = mine;
        ulong rival = 0;
        if ((word ^ own) >> __CLARION_GENERATION_SHIFT == 0) {
            __clarion_unpack(&cell, word, layout);
            const uint standing = __clarion_standing(word, own, layout, item_bits, by_copy);
            rival = __clarion_global_rival(
                &cell, &mine, standing, __clarion_field(word, layout.z, __CLARION_GENERATION_SHIFT), by_copy);
            if (__clarion_is_plain_write(mine.first)) {
                __clarion_add_write(&cell, &mine, standing);
            } else if (!by_copy || standing != __clarion_by_other_item) {
                __clarion_add_shared(&cell, &mine, standing);
            }
        }
        const ulong merged = __clarion_pack(cell, layout);
        const ulong found = merged == word ? word : atom_cmpxchg(place, word, merged);
        if (found == word) return rival != 0 && came_earlier ? rival | __CLARION_CAME_EARLIER : rival;
        word = found;
    }
}

#define __clarion_with_digest(own, digest, layout) ((own) | (ulong)(digest) << 2 * layout.x)

// Stamps the usual accesses, which have no rival. __clarion_stamp_global() can follow wherever it gives up.
__CLARION_INLINE bool __clarion_try_global(volatile __global ulong* place, ulong own, __private uint* manner,
                                           uint4 layout) {
    const uint role = *manner & __CLARION_ROLE;
    const ulong word = *place;
    if ((word ^ own) >> __CLARION_GENERATION_SHIFT != 0) {
        if (atom_cmpxchg(place, word, __clarion_as_kept(own, layout, *manner & __CLARION_BY_COPY)) == word)
            return true;
        *manner |= __CLARION_OVERTAKEN;
        return false;
    }
    if (role == __CLARION_PLAIN_WRITE) return false;
    // Several groups have done the like, and nothing else.
    const ulong mask = ((ulong)(__CLARION_ENTRY_FLAG | __CLARION_ROLE) << 2 * layout.x) |
                       ((1UL << layout.x) - 1) << layout.x | __CLARION_ROLE;
    return word == own || (word & mask) == ((ulong)(__CLARION_ENTRY_FLAG | role) << 2 * layout.x | role);
}

// `own` has all but the digest. A GPU gives every work-item the registers that this function needs on top of
// its caller's, so what can wait in memory is volatile.
__CLARION_NOINLINE ulong __clarion_stamp_global_span(volatile __global ulong* volatile places,
                                                     volatile uint count, volatile uint granule_bits,
                                                     volatile ulong own, volatile uint manner,
                                                     volatile uint4 layout, volatile uint item_bits,
                                                     __private const uchar* volatile bytes,
                                                     volatile ulong scalar, volatile uint value_size,
                                                     volatile uint value_step) {
    volatile ulong rival = 0;
    for (uint granule = 0; granule < count; ++granule) {
        const uint digest = __clarion_digest_of_granule(__CLARION_VALUE_ARGUMENTS, granule, granule_bits);
        const ulong found =
            __clarion_stamp_global(places + granule, __clarion_with_digest(own, digest, layout), layout,
                                   item_bits, manner & __CLARION_BY_COPY);
        rival = __clarion_worse_rival(rival, found, granule);
    }
    return __clarion_as_met(rival, manner);
}

#endif
