// The guards against accesses that are out of bounds, misaligned, or barred by a buffer's flags.

// Only a launch that may read a write-only buffer looks for that, in a build of its own.
#ifndef __CLARION_HAS_WRITE_ONLY
#define __CLARION_HAS_WRITE_ONLY 0
#endif

// NVIDIA's kernels would keep the work-item's position in registers for the sake of a call that is never
// made. Drivers for CPUs inline a function that asks for it.
#ifdef __NV_CL_C_VERSION
#define __CLARION_POSITION_PARAMETERS
#define __CLARION_POSITION_ARGUMENTS
#define __CLARION_PASSED_POSITION __CLARION_POSITION
#else
#define __CLARION_POSITION_PARAMETERS , size_t x, size_t y, size_t z, size_t order
#define __CLARION_POSITION_ARGUMENTS , __CLARION_POSITION_IN(state)
#define __CLARION_PASSED_POSITION x, y, z, order
#endif

__CLARION_NOINLINE void __clarion_count_access(__global uint* report, uint launch, uint site, uint object,
                                               size_t offset, size_t size, size_t object_size,
                                               uint misalignment __CLARION_POSITION_PARAMETERS) {
    const uint kind = !__clarion_fits(offset, size, object_size) ? __CLARION_OUT_OF_BOUNDS
                      : misalignment != 0                        ? __CLARION_MISALIGNED
                                                                 : __CLARION_READ_ONLY_WRITE;
    __clarion_count(report, launch, site, kind, object, offset, size, object_size, __CLARION_PASSED_POSITION);
}

__CLARION_INLINE void __clarion_fault(__private const __clarion_state* state, uint site, uint object,
                                      size_t offset, size_t size, size_t object_size, uint misalignment) {
    __clarion_count_access(state->report, state->launch, site, object, offset, size, object_size,
                           misalignment __CLARION_POSITION_ARGUMENTS);
    __clarion_note_skip(state, site);
}

// For a fault that does no harm on this device, so that the access is still made.
__CLARION_INLINE void __clarion_tolerate(__private const __clarion_state* state, uint site, uint kind,
                                         __private const __clarion_provenance* provenance, size_t offset,
                                         size_t size, uint flags) {
    if (__clarion_speaks_for(flags))
        __clarion_count(state->report, state->launch, site, kind, provenance->object, offset, size,
                        provenance->size, __CLARION_POSITION_IN(state));
}

__CLARION_INLINE bool __clarion_allows(__private const __clarion_state* state, uint site,
                                       __private const __clarion_provenance* provenance, size_t address,
                                       size_t size, uint misalignment, uint flags) {
    const size_t offset = address - provenance->start;
    const size_t usable = flags & __CLARION_WRITES ? provenance->writable_size : provenance->size;
    if (__builtin_expect(!__clarion_fits(offset, size, usable) | (misalignment != 0), 0)) {
        if (__clarion_speaks_for(flags))
            __clarion_fault(state, site, provenance->object, offset, size, provenance->size, misalignment);
        return false;
    }
    if (provenance->alignment != 0 && provenance->alignment < flags / __CLARION_ALIGNED_TO(1))
        __clarion_tolerate(state, site, __CLARION_ALIGNED_BY_CHANCE, provenance, offset, size, flags);
    if (__CLARION_HAS_WRITE_ONLY && (!(flags & __CLARION_WRITES) || (flags & __CLARION_UPDATES)) &&
        provenance->is_write_only)
        __clarion_tolerate(state, site, __CLARION_WRITE_ONLY_READ, provenance, offset, size, flags);
    return true;
}

__CLARION_INLINE bool __clarion_allows_index(__private const __clarion_state* state, uint site, uint object,
                                             long index, ulong length, size_t element_size) {
    if (__builtin_expect((ulong)index < length, 1)) return true;
    __clarion_fault(state, site, object, (size_t)clamp(index, -(1L << 40), 1L << 40) * element_size,
                    element_size, length * element_size, 0);
    return false;
}

// Rusticl keeps a struct that is passed by value in memory, and then takes ten times as long to compile.
#define __CLARION_ALLOWS(site, provenance, base, address, size, misalignment, flags)                \
    __extension__({                                                                                 \
        const __clarion_provenance __clarion_resolved =                                             \
            __CLARION_RESOLVE(provenance, base, address, size, flags);                              \
        __clarion_allows(__clarion, site, &__clarion_resolved, address, size, misalignment, flags); \
    })
