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
#define __CLARION_POSITION_ARGUMENTS , __CLARION_POSITION_IN(__clarion)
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

__CLARION_INLINE bool __clarion_lacks_promise(uint declared_alignment, uint flags) {
    return declared_alignment != 0 && declared_alignment < flags / __CLARION_ALIGNED_TO(1);
}

__CLARION_INLINE size_t __clarion_offset_of(long index, size_t element_size) {
    return (size_t)clamp(index, -(1L << 40), 1L << 40) * element_size;
}

// The guards are macros, since Rusticl keeps a struct in memory once a function is given it or its address,
// and then takes ten times as long to compile.

#define __CLARION_FAULT(site, object, offset, bytes, object_size, misalignment)                   \
    do {                                                                                          \
        __clarion_count_access(__clarion->report, __clarion->launch, site, object, offset, bytes, \
                               object_size, misalignment __CLARION_POSITION_ARGUMENTS);           \
        __CLARION_NOTE_SKIP(site);                                                                \
    } while (0)

// Within __CLARION_ALLOWS, for a fault that does no harm on this device, so that the access is still made.
#define __CLARION_TOLERATE(is_fault, site, kind, flags)                                        \
    if ((is_fault) && __clarion_speaks_for(flags))                                             \
    __clarion_count(__clarion->report, __clarion->launch, site, kind, __clarion_bounds.object, \
                    __clarion_displacement, __clarion_bytes, __clarion_bounds.size,            \
                    __CLARION_POSITION_IN(__clarion))

#define __CLARION_ALLOWS(site, provenance, base, address, bytes, misalignment, flags)                       \
    __extension__({                                                                                         \
        const size_t __clarion_bytes = bytes;                                                               \
        const __clarion_provenance __clarion_bounds =                                                       \
            __CLARION_RESOLVE(provenance, base, address, __clarion_bytes, flags);                           \
        const size_t __clarion_displacement = (address)-__clarion_bounds.start;                             \
        const size_t __clarion_usable =                                                                     \
            (flags)&__CLARION_WRITES ? __clarion_bounds.writable_size : __clarion_bounds.size;              \
        const uint __clarion_misalignment = misalignment;                                                   \
        const bool __clarion_fails =                                                                        \
            !__clarion_fits(__clarion_displacement, __clarion_bytes, __clarion_usable) |                    \
            (__clarion_misalignment != 0);                                                                  \
        if (__builtin_expect(__clarion_fails, 0)) {                                                         \
            if (__clarion_speaks_for(flags))                                                                \
                __CLARION_FAULT(site, __clarion_bounds.object, __clarion_displacement, __clarion_bytes,     \
                                __clarion_bounds.size, __clarion_misalignment);                             \
        } else {                                                                                            \
            if ((flags) >= __CLARION_ALIGNED_TO(1))                                                         \
                __CLARION_TOLERATE(__clarion_lacks_promise(__clarion_bounds.alignment, flags), site,        \
                                   __CLARION_ALIGNED_BY_CHANCE, flags);                                     \
            if (__CLARION_HAS_WRITE_ONLY && (!((flags)&__CLARION_WRITES) || ((flags)&__CLARION_UPDATES)))   \
                __CLARION_TOLERATE(__clarion_bounds.is_write_only, site, __CLARION_WRITE_ONLY_READ, flags); \
        }                                                                                                   \
        !__clarion_fails;                                                                                   \
    })

#define __CLARION_ALLOWS_INDEX(site, object, index, length, element_size)                         \
    __extension__({                                                                               \
        if (__builtin_expect((ulong)(index) >= (length), 0))                                      \
            __CLARION_FAULT(site, object, __clarion_offset_of(index, element_size), element_size, \
                            (size_t)(length) * (element_size), 0);                                \
        (ulong)(index) < (length);                                                                \
    })
