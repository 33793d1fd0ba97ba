// Only a launch that could conflict with something marks what it touches, in a build of its own.

#ifdef __CLARION_TRACKS_FOOTPRINTS
#undef __CLARION_UNROLLS
#define __CLARION_UNPLACED ((size_t)-1)

__CLARION_INLINE void __clarion_set_bits(__global __clarion_footprint* footprint, __global uint* bitmap,
                                         uint word, uint bits) {
    const uint before = bitmap[word];
    if ((~before & bits) == 0) return;
    atomic_or(bitmap + word, bits);
    if (before != 0) return;
    const uint page = word / __CLARION_PAGE_WORDS;
    if (page < footprint->first_page) atomic_min(&footprint->first_page, page);
    if (page >= footprint->end_page) atomic_max(&footprint->end_page, page + 1);
}

__CLARION_INLINE void __clarion_mark(__global uint* words, __global __clarion_footprint* footprint, uint kind,
                                     bool is_placed, uint first, uint last) {
    if (!is_placed || footprint->bitmaps[kind] == 0) {
        if (~footprint->unplaced & 1u << kind) atomic_or(&footprint->unplaced, 1u << kind);
        return;
    }
    __global uint* bitmap = words + footprint->bitmaps[kind];
    for (uint word = first / 32, bits = ~0u << first % 32; word <= last / 32; ++word, bits = ~0u)
        __clarion_set_bits(footprint, bitmap, word,
                           word == last / 32 ? bits & ~0u >> (31 - last % 32) : bits);
}

__CLARION_NOINLINE void __clarion_mark_bytes(__global uint* words, uint argument, uint kind, size_t offset,
                                             size_t size) {
    __global __clarion_footprint* footprint = (__global __clarion_footprint*)words + argument;
    const size_t last = (offset + size - 1) >> footprint->granule_bits;
    __clarion_mark(words, footprint, kind, offset != __CLARION_UNPLACED && last < footprint->size[0],
                   offset >> footprint->granule_bits, last);
}

// A write beyond the edge is dropped. What a read there gets depends on its sampler, and goes unmarked.
__CLARION_NOINLINE void __clarion_mark_pixel(__global uint* words, uint argument, uint kind, int is_placed,
                                             int x, int y, int z) {
    __global __clarion_footprint* footprint = (__global __clarion_footprint*)words + argument;
    const uint width = footprint->size[0], height = footprint->size[1];
    if (is_placed && ((uint)x >= width || (uint)y >= height || (uint)z >= footprint->size[2])) return;
    const uint pixel = x + width * (y + height * z);
    __clarion_mark(words, footprint, kind, is_placed, pixel, pixel);
}

__CLARION_INLINE bool __clarion_touch(__global uint* words, __clarion_provenance provenance, size_t address,
                                      size_t size, uint kind, bool is_dense, uint flags) {
    const uint argument = provenance.object & ~__CLARION_GUESSED;
    if (words && argument < __CLARION_MAX_ARGUMENTS && __clarion_speaks_for(flags))
        __clarion_mark_bytes(words, argument, kind,
                             is_dense ? address - provenance.start : __CLARION_UNPLACED, size);
    return true;
}

#define __CLARION_TOUCH(provenance, address, size, kind, is_dense, flags)                                   \
    __clarion_touch(__clarion->footprints, __CLARION_RESOLVE(provenance, address, address, size, kind & 1), \
                    address, size, kind, is_dense, flags)
#define __CLARION_TOUCH_PIXEL(argument, kind, is_placed, x, y, z)    \
    if (__clarion->footprints && argument < __CLARION_MAX_ARGUMENTS) \
    __clarion_mark_pixel(__clarion->footprints, argument, kind, is_placed, x, y, z)
#else
#define __CLARION_TOUCH(provenance, address, size, kind, is_dense, flags) 1
#define __CLARION_TOUCH_PIXEL(argument, kind, is_placed, x, y, z)
#endif
