// The device's half of the checks. It goes before every rewritten unit, whose guards call it.
// report.hpp has the same report and object numbers for the host.
//
// __CLARION_FIRST_SITE, __CLARION_FIRST_OBJECT  what the units linked before this one have numbered
// __CLARION_COUNTS_WRITES                       a launch may also add up the bytes written to each argument
// __CLARION_POCL_CPU                            the driver is PoCL, and the device a CPU
// __CLARION_ANY_UNKNOWN                         from the unit: it has a pointer of unknown origin

#if __OPENCL_C_VERSION__ >= 120
#define __CLARION_FUNCTION static
#else
#define __CLARION_FUNCTION __attribute__((internal_linkage))
#endif
#define __CLARION_INLINE __CLARION_FUNCTION __attribute__((always_inline))
#define __CLARION_APART __CLARION_FUNCTION __attribute__((noinline))

// instrument/spacers.hpp says why. It is a store, since empty assembly crashes PoCL 5.
#if __CLARION_POCL_CPU
#define __CLARION_SPACER                   \
    do {                                   \
        volatile int __clarion_spacer = 0; \
    } while (0)
#else
#define __CLARION_SPACER (void)0
#endif

// An object's number is an argument's position, a variable's, or one of these.
#define __CLARION_MAX_ARGUMENTS 1024
#define __CLARION_NULL 0xffffffu
#define __CLARION_GUESSED 0x1000000u
#define __CLARION_UNKNOWN 0xffffffffu
#define __CLARION_OBJECT(n) (__CLARION_MAX_ARGUMENTS + __CLARION_FIRST_OBJECT + n)
#define __CLARION_SITE(n) (__CLARION_FIRST_SITE + n)

#define __CLARION_READS 0
#define __CLARION_WRITES 1
#define __CLARION_BY_GROUP 2
#define __CLARION_SPACE_IS_KNOWN 4
#define __CLARION_HAS_BASE 8

// A launch's modes.
#define __CLARION_FOLLOWS_ANY_POINTER 1
#define __CLARION_IS_COUNTING 2

#define __CLARION_SPARE_OFFENDERS 512

enum {
    __CLARION_OUT_OF_BOUNDS,
    __CLARION_MISALIGNED,
    __CLARION_READ_ONLY_WRITE,
    __CLARION_UNINITIALIZED,
    __CLARION_RACE,
    __CLARION_SAME_VALUE_RACE,
    __CLARION_DIVERGENCE,
    __CLARION_FAULT_KINDS
};

typedef struct {
    size_t start, size, writable_size;
    uint object;
    __global uchar* written;  // For uninit.cl.
} __clarion_origin;

typedef struct {
    __global uint* report;
    __private const __clarion_origin* known;
    uint known_count, launch, modes;
} __clarion_state;

typedef struct {
    uint tally, object, launch, unused;
    long offset;
    ulong object_size, size, item[3];
} __clarion_offender;

typedef struct {
    uint count_low, count_high, best_rank, unused;
    __clarion_offender first;
} __clarion_tally;

// A tally for each site and kind of fault follows it.
typedef struct {
    uint has_faults, spares_taken, group_size[3], omissions;
    uint written[__CLARION_MAX_ARGUMENTS], written_end[__CLARION_MAX_ARGUMENTS];
    __clarion_offender spares[__CLARION_SPARE_OFFENDERS];
} __clarion_report_head;

__CLARION_INLINE __clarion_origin __clarion_variable(size_t start, size_t size, uint object) {
    const __clarion_origin origin = {start, size, size, object};
    return origin;
}

#define __clarion_null() __clarion_variable(0, 0, __CLARION_NULL)
#define __clarion_unknown() __clarion_variable(0, 0, __CLARION_UNKNOWN)
#define __clarion_unbounded() __clarion_variable(0, (size_t)-1, __CLARION_NULL)

// The mask lets the compiler see that an argument is never of unknown origin.
__CLARION_INLINE __clarion_origin __clarion_from_argument(size_t address, ulong4 passed) {
    const __clarion_origin origin = {address - (size_t)passed.s0, (size_t)passed.s1, (size_t)passed.s2,
                                     (uint)passed.s3 & __CLARION_NULL};
    return origin;
}

__CLARION_INLINE ulong4 __clarion_to_argument(__clarion_origin origin, size_t address) {
    if (origin.object == __CLARION_UNKNOWN) origin = __clarion_unbounded();
    return (ulong4)((ulong)(address - origin.start), (ulong)origin.size, (ulong)origin.writable_size,
                    (ulong)origin.object);
}

#define __CLARION_ENTER(count)                                                                         \
    __clarion_origin __clarion_known[__CLARION_ANY_UNKNOWN && count ? count : 1] = {{0}};              \
    const __clarion_state __clarion_own = {__clarion_report, __clarion_known, count, __clarion_launch, \
                                           __clarion_modes};                                           \
    __private const __clarion_state* __clarion = &__clarion_own

#define __CLARION_KNOW(entry, origin) \
    if (__CLARION_ANY_UNKNOWN) __clarion_known[__CLARION_ANY_UNKNOWN ? entry : 0] = origin

// One comparison depends on the offset; the rest is the same for a whole loop.
__CLARION_INLINE bool __clarion_fits(size_t offset, size_t size, size_t object_size) {
    return offset < (size <= object_size ? object_size - size + 1 : 0);
}

// It takes values only: a pointer to the kernel's variables would force them into memory. The earliest
// work-item is the one to show, so one that outranks all before it also leaves a record.
__CLARION_APART void __clarion_count(__global uint* report, uint launch, uint site, uint kind, uint object,
                                     size_t offset, size_t size, size_t object_size, ulong x, ulong y,
                                     ulong z, size_t order) {
    const uint number = site * __CLARION_FAULT_KINDS + kind;
    __global __clarion_report_head* head = (__global __clarion_report_head*)report;
    __global __clarion_tally* tally = (__global __clarion_tally*)(head + 1) + number;
    const uint before = atomic_inc(&tally->count_low);
    if (before == UINT_MAX) atomic_inc(&tally->count_high);

    const uint rank = order < UINT_MAX ? UINT_MAX - (uint)order : 0;
    const bool outranks = rank > tally->best_rank && rank > atomic_max(&tally->best_rank, rank);
    __global __clarion_offender* offender = &tally->first;
    if (before != 0 || tally->count_high != 0) {
        if (!outranks) return;
        const uint spare = atomic_inc(&head->spares_taken);
        if (spare >= __CLARION_SPARE_OFFENDERS) return;
        offender = &head->spares[spare];
    }
    const __clarion_offender found = {number,      object, launch,   0, (ptrdiff_t)offset,
                                      object_size, size,   {x, y, z}};
    *offender = found;
    head->has_faults = 1;
}

__CLARION_APART void __clarion_record(__global uint* report, uint launch, uint site, uint object,
                                      size_t offset, size_t size, size_t object_size, uint misalignment,
                                      size_t x, size_t y, size_t z, size_t order) {
    const uint kind = !__clarion_fits(offset, size, object_size) ? __CLARION_OUT_OF_BOUNDS
                      : misalignment != 0                        ? __CLARION_MISALIGNED
                                                                 : __CLARION_READ_ONLY_WRITE;
    __clarion_count(report, launch, site, kind, object, offset, size, object_size, x, y, z, order);
}

__CLARION_INLINE void __clarion_fault(__private const __clarion_state* state, uint site, uint object,
                                      size_t offset, size_t size, size_t object_size, uint misalignment) {
    const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    __clarion_record(state->report, state->launch, site, object, offset, size, object_size, misalignment, x,
                     y, z, x + get_global_size(0) * (y + get_global_size(1) * z));
}

__CLARION_INLINE bool __clarion_speaks_for(uint flags) {
    return !(flags & __CLARION_BY_GROUP) || (get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0;
}

__CLARION_INLINE bool __clarion_allows(__private const __clarion_state* state, uint site,
                                       __clarion_origin origin, size_t address, size_t size,
                                       uint misalignment, uint flags) {
    const size_t offset = address - origin.start;
    const size_t usable = flags & __CLARION_WRITES ? origin.writable_size : origin.size;
    if (__builtin_expect(!__clarion_fits(offset, size, usable) | (misalignment != 0), 0)) {
        if (__clarion_speaks_for(flags))
            __clarion_fault(state, site, origin.object, offset, size, origin.size, misalignment);
        return false;
    }
#if __CLARION_COUNTS_WRITES
    const uint argument = origin.object & ~__CLARION_GUESSED;
    if ((flags & __CLARION_WRITES) && (state->modes & __CLARION_IS_COUNTING) &&
        argument < __CLARION_MAX_ARGUMENTS && __clarion_speaks_for(flags)) {
        __global __clarion_report_head* head = (__global __clarion_report_head*)state->report;
        const uint end = min(offset + size, (size_t)UINT_MAX);
        if (head->written[argument] < INT_MAX) atomic_add(&head->written[argument], (uint)size);
        if (head->written_end[argument] < end) atomic_max(&head->written_end[argument], end);
    }
#endif
    return true;
}

__CLARION_INLINE bool __clarion_allows_index(__private const __clarion_state* state, uint site, uint object,
                                             long index, ulong length, size_t element_size) {
    if (__builtin_expect((ulong)index < length, 1)) return true;
    __clarion_fault(state, site, object, (size_t)clamp(index, -(1L << 40), 1L << 40) * element_size,
                    element_size, length * element_size, 0);
    return false;
}

#define __CLARION_LACKED_SLOT 1
#define __CLARION_LOST_ORDER 2
#define __CLARION_LACKED_BOUNDS 4

__CLARION_INLINE void __clarion_note_omission(__global uint* report, uint omission) {
    __global __clarion_report_head* head = (__global __clarion_report_head*)report;
    if (head->omissions & omission) return;
    atomic_or(&head->omissions, omission);
    head->has_faults = 1;
}

// For a pointer of unknown origin: an object of this launch that admits the access, or else the one that
// holds `base`, from which an index led there, or else the nearest.
__CLARION_INLINE __clarion_origin __clarion_guess(__private const __clarion_state* state,
                                                  __clarion_origin origin, size_t base, size_t address,
                                                  size_t size, uint flags) {
    if (origin.object != __CLARION_UNKNOWN) return origin;
    size_t least_distance = (size_t)-1;
    bool has_home = false;
    for (uint entry = 0; entry < state->known_count; ++entry) {
        const __clarion_origin known = state->known[entry];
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
            origin = known;
            origin.object |= __CLARION_GUESSED;
        }
    }
    const bool knows_all =
        (flags & __CLARION_SPACE_IS_KNOWN) && !(state->modes & __CLARION_FOLLOWS_ANY_POINTER);
    if (knows_all || has_home || least_distance == 0) return origin;
    __clarion_note_omission(state->report, __CLARION_LACKED_BOUNDS);
    return __clarion_unbounded();
}

#define __CLARION_ALLOWS(site, origin, base, address, size, misalignment, flags)                         \
    __clarion_allows(                                                                                    \
        __clarion, site,                                                                                 \
        __CLARION_ANY_UNKNOWN ? __clarion_guess(__clarion, origin, base, address, size, flags) : origin, \
        address, size, misalignment, flags)
