// The guards against accesses that are out of bounds, misaligned, or writes to a read-only buffer.

__CLARION_NOINLINE void __clarion_count_access(__global uint* report, uint launch, uint site, uint object,
                                               size_t offset, size_t size, size_t object_size,
                                               uint misalignment, size_t x, size_t y, size_t z,
                                               size_t order) {
    const uint kind = !__clarion_fits(offset, size, object_size) ? __CLARION_OUT_OF_BOUNDS
                      : misalignment != 0                        ? __CLARION_MISALIGNED
                                                                 : __CLARION_READ_ONLY_WRITE;
    __clarion_count(report, launch, site, kind, object, offset, size, object_size, x, y, z, order);
}

__CLARION_INLINE void __clarion_fault(__private const __clarion_state* state, uint site, uint object,
                                      size_t offset, size_t size, size_t object_size, uint misalignment) {
    __clarion_count_access(state->report, state->launch, site, object, offset, size, object_size,
                           misalignment, __CLARION_POSITION);
}

__CLARION_INLINE bool __clarion_allows(__private const __clarion_state* state, uint site,
                                       __clarion_provenance provenance, size_t address, size_t size,
                                       uint misalignment, uint flags) {
    const size_t offset = address - provenance.start;
    const size_t usable = flags & __CLARION_WRITES ? provenance.writable_size : provenance.size;
    if (__builtin_expect(!__clarion_fits(offset, size, usable) | (misalignment != 0), 0)) {
        if (__clarion_speaks_for(flags))
            __clarion_fault(state, site, provenance.object, offset, size, provenance.size, misalignment);
        return false;
    }
    return true;
}

__CLARION_INLINE bool __clarion_allows_index(__private const __clarion_state* state, uint site, uint object,
                                             long index, ulong length, size_t element_size) {
    if (__builtin_expect((ulong)index < length, 1)) return true;
    __clarion_fault(state, site, object, (size_t)clamp(index, -(1L << 40), 1L << 40) * element_size,
                    element_size, length * element_size, 0);
    return false;
}

#define __CLARION_ALLOWS(site, provenance, base, address, size, misalignment, flags)                      \
    __clarion_allows(__clarion, site, __CLARION_RESOLVE(provenance, base, address, size, flags), address, \
                     size, misalignment, flags)
