// Only a launch that lacks a dimension, or has one too many, has its writes counted, in a build of its own.

#ifdef __CLARION_COUNTS_WRITES
#undef __CLARION_UNROLLS

__CLARION_INLINE bool __clarion_count_write(__global uint* counts, __clarion_provenance provenance,
                                            size_t address, size_t size, uint flags) {
    const uint argument = provenance.object & ~__CLARION_GUESSED;
    if (!counts || argument >= __CLARION_MAX_ARGUMENTS || !__clarion_speaks_for(flags)) return true;
    __global __clarion_write_count* count = (__global __clarion_write_count*)counts + argument;
    const uint end = min(address - provenance.start + size, (size_t)UINT_MAX);
    if (count->bytes < INT_MAX) atomic_add(&count->bytes, (uint)size);
    if (count->end < end) atomic_max(&count->end, end);
    return true;
}

#define __CLARION_COUNT_WRITE(provenance, address, size, flags)                                             \
    __clarion_count_write(__clarion->write_counts,                                                          \
                          __CLARION_RESOLVE(provenance, address, address, size, __CLARION_WRITES), address, \
                          size, flags)
#else
#define __CLARION_COUNT_WRITE(provenance, address, size, flags) 1
#endif
