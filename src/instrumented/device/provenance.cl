// The bounds of the object that a pointer came from. The unit defines __CLARION_ANY_UNKNOWN, as 1 if it has a
// pointer of unknown provenance.

// It has no padding, which would keep NVIDIA's compiler from taking copies of it apart.
struct __clarion_provenance {
    size_t start, size, writable_size;
    uint object;
    uint alignment;  // That its declaration promises; 0 where there is none to go by.
    uint is_write_only;
    uint space;           // Only where pointers may be generic, since to_global() tells nothing on a CPU.
    __global uchar* map;  // Of a buffer, with shadow memory.
    ulong view;           // Of an argument, with shadow memory.
    // The address of the slots of a private variable that holds pointers; see rewrite/provenance.hpp. Were it
    // a pointer, NVIDIA's compiler would never end.
    size_t slots;
    size_t marks;  // The address of an array that a check keeps beside a private variable.
    uint slot_count, mark_count;
};

__CLARION_INLINE __clarion_provenance __clarion_variable(size_t start, size_t size, uint object) {
    const __clarion_provenance provenance = {start, size, size, object};
    return provenance;
}

__CLARION_INLINE __clarion_provenance __clarion_declared(size_t start, size_t size, uint object,
                                                         uint alignment) {
    const __clarion_provenance provenance = {start, size, size, object, .alignment = alignment};
    return provenance;
}

enum { __clarion_space_private, __clarion_space_local, __clarion_space_global };

__CLARION_INLINE __clarion_provenance __clarion_in_space(__clarion_provenance provenance, uint space) {
    provenance.space = space;
    return provenance;
}

__CLARION_INLINE __clarion_provenance __clarion_with_marks(__clarion_provenance provenance, size_t marks,
                                                           uint count) {
    provenance.marks = marks;
    provenance.mark_count = count;
    return provenance;
}

// Every companion starts as this. Rusticl would keep one in memory that started as a function's result.
#define __clarion_null() ((__clarion_provenance){.object = __CLARION_NULL})
#define __clarion_unknown() __clarion_variable(0, 0, __CLARION_UNKNOWN)
#define __clarion_unbounded() __clarion_variable(0, (size_t)-1, __CLARION_NULL)

// The mask lets the compiler see that an argument is never of unknown provenance.
__CLARION_INLINE __clarion_provenance __clarion_from_argument(size_t address, ulong4 passed) {
    const __clarion_provenance provenance = {address - (size_t)passed.s0, (size_t)passed.s1,
                                             (size_t)passed.s2, (uint)passed.s3 & __CLARION_NULL,
                                             .is_write_only = passed.s3 >> 32};
    return provenance;
}

__CLARION_INLINE ulong4 __clarion_to_argument(__clarion_provenance provenance, size_t address) {
    if (provenance.object == __CLARION_UNKNOWN) provenance = __clarion_unbounded();
    return (ulong4)((ulong)(address - provenance.start), (ulong)provenance.size,
                    (ulong)provenance.writable_size, upsample(provenance.is_write_only, provenance.object));
}

// One of unknown provenance is empty, and its other members need not be set.
typedef struct {
    size_t pointer;
    __clarion_provenance provenance;
} __clarion_slot;

__CLARION_INLINE __clarion_provenance __clarion_with_slots(__clarion_provenance provenance,
                                                           __private __clarion_slot* slots, uint count) {
    provenance.slots = (size_t)slots;
    provenance.slot_count = count;
    return provenance;
}

#define __CLARION_WITH_SLOTS(provenance, slots) \
    __clarion_with_slots(provenance, slots, sizeof(slots) / sizeof(__clarion_slot))

__CLARION_INLINE void __clarion_empty(__private __clarion_slot* slot) {
    slot->provenance.object = __CLARION_UNKNOWN;
}

__CLARION_INLINE void __clarion_fill(__private __clarion_slot* slot, size_t pointer,
                                     __clarion_provenance provenance) {
    slot->pointer = pointer;
    slot->provenance = provenance;
}

// The slot for an address within the object `holder`, or null. The functions below take either as `kept`.
__CLARION_INLINE __private __clarion_slot* __clarion_slot_at(__clarion_provenance holder, size_t address) {
    const size_t number = (address - holder.start) / sizeof(size_t);
    return number < holder.slot_count ? (__private __clarion_slot*)holder.slots + number : 0;
}

__CLARION_INLINE void __clarion_load_slot(__private __clarion_slot* slot,
                                          __private const __clarion_slot* kept) {
    if (kept) *slot = *kept;
}

__CLARION_INLINE void __clarion_store_slot(__private const __clarion_slot* slot,
                                           __private __clarion_slot* kept) {
    if (kept) *kept = *slot;
}

// That of the pointer which has just been read.
__CLARION_INLINE __clarion_provenance __clarion_recall(__private const __clarion_slot* kept, size_t pointer) {
    if (!kept || kept->provenance.object == __CLARION_UNKNOWN) return __clarion_unknown();
    if (kept->pointer != pointer) return __clarion_unknown();
    return kept->provenance;
}

__CLARION_INLINE void __clarion_remember(__private __clarion_slot* kept, size_t pointer,
                                         __clarion_provenance provenance) {
    if (kept) __clarion_fill(kept, pointer, provenance);
}

#define __CLARION_ENTER_KNOWING(count)                                                        \
    __clarion_provenance __clarion_known[__CLARION_ANY_UNKNOWN && count ? count : 1] = {{0}}; \
    __CLARION_ENTER(__clarion_known, count)

#define __CLARION_KNOW(entry, provenance) \
    if (__CLARION_ANY_UNKNOWN) __clarion_known[__CLARION_ANY_UNKNOWN ? entry : 0] = provenance

// One comparison depends on the offset; the rest is the same for a whole loop.
__CLARION_INLINE bool __clarion_fits(size_t offset, size_t size, size_t object_size) {
    return offset < (size <= object_size ? object_size - size + 1 : 0);
}

// For a pointer of unknown provenance: an object of this launch that admits the access, or else the one that
// holds `base`, from which an index led there, or else the nearest.
__CLARION_INLINE __clarion_provenance __clarion_guess(__private const __clarion_state* state,
                                                      __clarion_provenance provenance, size_t base,
                                                      size_t address, size_t size, uint flags) {
    if (__builtin_expect(provenance.object != __CLARION_UNKNOWN, 1)) return provenance;
    size_t least_distance = (size_t)-1;
    bool has_home = false;
    // PoCL 7 aborts on this loop within a branch that the whole group takes.
#if __CLARION_POCL_CPU
#pragma unroll
#endif
    for (uint entry = 0; entry < state->known_count; ++entry) {
        const __clarion_provenance known = state->known[entry];
        const size_t offset = address - known.start;
        const size_t usable = flags & __CLARION_WRITES ? known.writable_size : known.size;
        const bool is_home = (flags & __CLARION_HAS_BASE) && base - known.start < known.size;
        has_home |= is_home;
        const size_t distance = __clarion_fits(offset, size, usable) ? 0
                                : is_home || offset < known.size     ? 1
                                : address < known.start              ? 2 - offset
                                                                     : 2 + offset - known.size;
        if (distance < least_distance) {
            least_distance = distance;
            provenance = known;
            provenance.object |= __CLARION_GUESSED;
        }
    }
    const bool knows_all = (flags & __CLARION_SPACE_IS_KNOWN) && !state->follows_any_pointer;
    if (knows_all || has_home || least_distance == 0) return provenance;
    __clarion_note_omission(state->report, __CLARION_LACKED_BOUNDS);
    return __clarion_unbounded();
}

#if __CLARION_ANY_UNKNOWN
#define __CLARION_RESOLVE(provenance, base, address, size, flags) \
    __clarion_guess(__clarion, provenance, base, address, size, flags)
#else
#define __CLARION_RESOLVE(provenance, base, address, size, flags) (provenance)
#endif
