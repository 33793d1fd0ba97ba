// Uninitialised reads. A buffer's map lasts from launch to launch; written_bytes.hpp describes it. Local
// memory has a byte for each granule, which is 0 until something writes there.

#define __CLARION_WHOLE_WORD 0xffff

// A bit for each written byte of a word.
__CLARION_INLINE uint __clarion_written_in(volatile __global uchar* map, size_t word) {
    const uint mark = ((volatile __global ushort*)map)[word];
    return (mark | mark >> 8) & 15;
}

__CLARION_INLINE void __clarion_mark_word(volatile __global uchar* map, size_t word, uint bytes) {
    if (bytes == 15) {
        ((volatile __global ushort*)map)[word] = __CLARION_WHOLE_WORD;
    } else if (bytes & ~__clarion_written_in(map, word)) {
        const ushort mark = bytes * 0x101;
        atomic_or((volatile __global uint*)map + word / 2,
                  as_uint(word & 1 ? (ushort2)(0, mark) : (ushort2)(mark, 0)));
    }
}

__CLARION_INLINE bool __clarion_is_marked(volatile __global uchar* map, size_t byte) {
    return __clarion_written_in(map, byte / 4) >> byte % 4 & 1;
}

__CLARION_INLINE void __clarion_mark_written(volatile __global uchar* map, size_t begin, size_t end) {
    for (size_t word = begin / 4; word * 4 < end; ++word) {
        const uint from = max(begin, word * 4) - word * 4, to = min(end, word * 4 + 4) - word * 4;
        __clarion_mark_word(map, word, (1u << to) - (1u << from));
    }
}

#define __CLARION_READER \
    __global uint *report, uint launch, uint item, uint site, uint object, size_t object_size

__CLARION_NOINLINE void __clarion_use_map(__CLARION_READER, volatile __global uchar* map, size_t begin,
                                          uint size, bool reads, bool writes) {
    if (reads) {
        uint first = 0;
        while (begin % 4 == 0 && first + 4 <= size && __clarion_written_in(map, (begin + first) / 4) == 15)
            first += 4;
        while (first < size && __clarion_is_marked(map, begin + first)) ++first;
        if (first == size) return;
        uint end = first + 1;
        while (end < size && !__clarion_is_marked(map, begin + end)) ++end;
        __clarion_count_shadow(report, launch, site, __CLARION_UNINITIALIZED, object, begin + first,
                               end - first, object_size, item, 0);
    }
    if (writes) __clarion_mark_written(map, begin, begin + size);
}

__CLARION_NOINLINE void __clarion_use_local_map(__CLARION_READER, uint bits,
                                                volatile __CLARION_GROUP_SPACE uchar* marks, uint offset,
                                                uint size, bool reads, bool writes) {
    const uint begin = offset >> bits, last = (offset + size - 1) >> bits;
    if (reads) {
        uint first = begin;
        while (first <= last && marks[first] != 0) ++first;
        if (first > last) return;
        uint end = first + 1;
        while (end <= last && marks[end] == 0) ++end;
        __clarion_count_shadow(report, launch, site, __CLARION_UNINITIALIZED, object, first << bits,
                               (end - first) << bits, object_size, item, 0);
    }
    for (uint granule = begin; writes && granule <= last; ++granule) marks[granule] = 1;
}

#define __CLARION_AS_READER \
    state->report, state->launch, self->item, site, provenance->object, provenance->size

// The usual access, of one word or granule that is in order, needs no call.
__CLARION_INLINE void __clarion_check_written(__private const __clarion_state* state,
                                              __private const __clarion_item_state* self, uint site,
                                              __private const __clarion_provenance* provenance, uint to,
                                              size_t address, uint size, bool reads, bool writes) {
    if (self->has_seen_mark) return;
    const size_t offset = __clarion_offset_in(provenance, address, to == __clarion_to_local);
    const uint local_view = __clarion_local_view_of(state, self, provenance, to);
    if (__CLARION_HAS_LOCAL_MAPS && local_view != 0) {
        const uint bits = __clarion_granule_bits(local_view);
        volatile __CLARION_GROUP_SPACE uchar* marks =
            __clarion_local_marks(state, self) + __clarion_first_granule(local_view);
        if (__builtin_expect(size == 1u << bits, 1)) {
            if (!reads) marks[(uint)offset >> bits] = 1;
            if (__builtin_expect(!reads || marks[(uint)offset >> bits] != 0, 1)) return;
        }
        __clarion_use_local_map(__CLARION_AS_READER, bits, marks, offset, size, reads, writes);
    } else if (to != __clarion_to_local && provenance->map) {
        if (__builtin_expect(offset % 4 + size <= 4, 1)) {
            volatile __global ushort* mark = (volatile __global ushort*)provenance->map + offset / 4;
            const uint bytes = size == 4 ? 15 : (1u << size % 4) - 1 << offset % 4;
            if (size == 4 && !reads) *mark = __CLARION_WHOLE_WORD;
            if (__builtin_expect((size == 4 && !reads) || (*mark & bytes) == bytes, 1)) return;
        }
        __clarion_use_map(__CLARION_AS_READER, provenance->map, offset, size, reads, writes);
    }
}
