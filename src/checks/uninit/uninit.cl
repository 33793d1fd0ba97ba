// Uninitialised reads. A map has a byte for each byte of an object, which is 0 until something writes there.
// A buffer's map lasts from launch to launch; that of local memory lies in the group's slot.

__CLARION_NOINLINE void __clarion_use_map(__global uchar* shadow, ulong slot, __global uint* report,
                                          uint item, uint site, uint object, __global uchar* buffers_map,
                                          size_t offset, uint size, bool reads, bool writes) {
    __global const __clarion_view* view = __clarion_view_of(shadow, slot, object, __CLARION_HAS_MAP);
    if (!view) return;
    volatile __global uchar* marks =
        (view->flags & __CLARION_IS_LOCAL ? shadow + slot : buffers_map) + view->map + offset;
    volatile __global uint* words = (volatile __global uint*)marks;
    const bool in_words = (((size_t)marks | size) & 3) == 0;

    if (reads) {
        uint first = 0;
        while (in_words && first < size && words[first / 4] == UINT_MAX) first += 4;
        while (first < size && marks[first] != 0) ++first;
        if (first == size) return;
        uint end = first + 1;
        while (end < size && marks[end] == 0) ++end;
        __clarion_count_shadow(report, site, __CLARION_UNINITIALIZED, object, offset + first, end - first,
                               view->size, item, 0);
    }
    if (!writes) return;
    if (in_words) {
        for (uint word = 0; word < size / 4; ++word) words[word] = UINT_MAX;
    } else {
        for (uint byte = 0; byte < size; ++byte) marks[byte] = UCHAR_MAX;
    }
}

__CLARION_INLINE void __clarion_check_written(__private const __clarion_item_state* self, uint site,
                                              __clarion_provenance provenance, size_t address, uint size,
                                              bool reads, bool writes) {
    if (!__clarion_is_among(self->with_maps, provenance.object)) return;
    __clarion_use_map(self->shadow, self->slot, self->report, self->item, site, provenance.object,
                      provenance.map, address - provenance.start, size, reads, writes);
}
