// The device code that every instrumented program has: a kernel's state, and its report. It follows these:
//
// __CLARION_FIRST_SITE, __CLARION_FIRST_OBJECT  what the units linked before this one have numbered
// __CLARION_POCL_CPU                            the driver is PoCL, and the device a CPU
// __CLARION_FAULT_KINDS                         with a number for each kind, and a bit for each omission
// __CLARION_HIDDEN(X)                           X(type, name) for each hidden parameter that all kernels have

#if __OPENCL_C_VERSION__ >= 120
#define __CLARION_FUNCTION static
#else
#define __CLARION_FUNCTION __attribute__((internal_linkage))
#endif
#define __CLARION_INLINE __CLARION_FUNCTION __attribute__((always_inline))
#define __CLARION_NOINLINE __CLARION_FUNCTION __attribute__((noinline))

// For the helpers of Plugin::keeps_apart(). PoCL would inline one that asks for the work-item's position, so
// the state of such a program holds that.
#if __CLARION_POCL_CPU && defined(__CLARION_HAS_APART)
#define __CLARION_APART __attribute__((noinline))
#define __CLARION_POSITION_MEMBERS size_t x, y, z, order;
#define __CLARION_POSITION_VALUES __CLARION_POSITION
#define __CLARION_POSITION_IN(state) state->x, state->y, state->z, state->order
#else
#define __CLARION_APART __attribute__((always_inline))
#define __CLARION_POSITION_MEMBERS
#define __CLARION_POSITION_VALUES
#define __CLARION_POSITION_IN(state) __CLARION_POSITION
#endif

// rewrite/spacers.hpp says why. It is a store, since empty assembly crashes PoCL 5.
#if __CLARION_POCL_CPU
#define __CLARION_SPACER                   \
    do {                                   \
        volatile int __clarion_spacer = 0; \
    } while (0)
#else
#define __CLARION_SPACER (void)0
#endif

// NVIDIA's compiler may never end where a global or local pointer is read from memory and made generic, and
// guards keep variables in memory that would not be there. So only a constant is converted for an address,
// and the program's own conversions do not see where their pointer came from.
#ifdef __NV_CL_C_VERSION
#define __CLARION_GENERIC_ADDRESS(space, pointer) \
    ((size_t)(pointer) + ((size_t)(const void*)(space char*)256 - 256))
#else
#define __CLARION_GENERIC_ADDRESS(space, pointer) (size_t)(const volatile void*)(pointer)
#endif
#if defined(__NV_CL_C_VERSION) && __CLARION_ANY_UNKNOWN
#define __CLARION_TO_BE_GENERIC(pointer)                   \
    __extension__({                                        \
        __auto_type __clarion_named = (pointer);           \
        size_t __clarion_number = (size_t)__clarion_named; \
        __asm__("" : "+l"(__clarion_number));              \
        (__typeof__(__clarion_named))__clarion_number;     \
    })
#else
#define __CLARION_TO_BE_GENERIC(pointer) (pointer)
#endif

#define __CLARION_OBJECT(n) (__CLARION_MAX_ARGUMENTS + __CLARION_FIRST_OBJECT + n)
#define __CLARION_SITE(n) (__CLARION_FIRST_SITE + n)

// Flags of an access.
#define __CLARION_READS 0
#define __CLARION_WRITES 1
#define __CLARION_BY_GROUP 2
#define __CLARION_SPACE_IS_KNOWN 4
#define __CLARION_HAS_BASE 8
#define __CLARION_UPDATES 16                        // It reads what it writes.
#define __CLARION_ALIGNED_TO(bytes) ((bytes) << 8)  // Its object's declaration has to promise that.

typedef struct __clarion_provenance __clarion_provenance;

#define __CLARION_MEMBER(type, name) type name;
#define __CLARION_VALUE(type, name) __clarion_##name,

// The accesses of a work-item that guards have left out.
typedef struct {
    uint count, last_site;
} __clarion_skips;

// Every function has it as `__clarion`.
typedef struct {
    __CLARION_HIDDEN(__CLARION_MEMBER)
    __private const __clarion_provenance* known;  // The kernel's pointer arguments and local variables.
    uint known_count;
    __clarion_skips skips;  // The only member that changes.
    __CLARION_POSITION_MEMBERS
} __clarion_state;

#define __CLARION_ENTER(known, count)                                                       \
    __clarion_state __clarion_own = {                                                       \
        __CLARION_HIDDEN(__CLARION_VALUE) known, count, {0, 0}, __CLARION_POSITION_VALUES}; \
    __private const __clarion_state* __clarion = &__clarion_own

#define __CLARION_NOTE_SKIP(site)                            \
    (++((__private __clarion_state*)__clarion)->skips.count, \
     ((__private __clarion_state*)__clarion)->skips.last_site = site)

#define __clarion_rank() \
    (get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)))
#define __clarion_ranks() (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define __clarion_is_last() (__clarion_rank() == __clarion_ranks() - 1)

#define __CLARION_FOR_GROUP(index, count) \
    if (__clarion_is_last())              \
        for (size_t index = 0; index < count; ++index)

__CLARION_INLINE bool __clarion_speaks_for(uint flags) {
    return !(flags & __CLARION_BY_GROUP) || (get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0;
}

// The last four arguments of __clarion_count(), for the work-item itself.
#define __CLARION_POSITION                                \
    get_global_id(0), get_global_id(1), get_global_id(2), \
        get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2))

// Counts a fault. It takes values only: a pointer to the kernel's variables would force them into memory. The
// earliest work-item is the one to show, so one that outranks all before it also leaves a record.
__CLARION_NOINLINE void __clarion_count(__global uint* report, uint launch, uint site, uint kind, uint object,
                                        size_t offset, size_t size, size_t object_size, ulong x, ulong y,
                                        ulong z, size_t order) {
    const uint number = site * __CLARION_FAULT_KINDS + kind;
    __global __clarion_report_head* head = (__global __clarion_report_head*)report;
    __global __clarion_tally* tally = (__global __clarion_tally*)(head + 1) + number;
    const uint before = atomic_inc(&tally->count_low);
    if (before == UINT_MAX) atomic_inc(&tally->count_high);

    const uint rank = order < UINT_MAX ? UINT_MAX - (uint)order : 0;
    const bool outranks = rank > tally->best_rank && rank > atomic_max(&tally->best_rank, rank);
    __global __clarion_record* record = &tally->first;
    if (before != 0 || tally->count_high != 0) {
        if (!outranks) return;
        const uint spare = atomic_inc(&head->spares_taken);
        if (spare >= __CLARION_SPARE_RECORDS) return;
        record = &head->spares[spare];
    }
    const __clarion_record found = {number,      object, launch,   0, (ptrdiff_t)offset,
                                    object_size, size,   {x, y, z}};
    *record = found;
    head->has_faults = 1;
}

__CLARION_INLINE void __clarion_note_omission(__global uint* report, uint omission) {
    __global __clarion_report_head* head = (__global __clarion_report_head*)report;
    if (head->omissions & omission) return;
    atomic_or(&head->omissions, omission);
    head->has_faults = 1;
}
