// Async copies. Each work-item has its own table of those that it has started and not yet awaited. A vote on
// the arguments of each call keeps a group's tables alike, so the first work-item speaks for the rest.
//
// The real copy is awaited at once. That frees event_t to be a number, which the program itself carries
// through its variables, arrays and functions.

#ifdef __CLARION_HAS_COPIES

typedef event_t __clarion_real_event;
#undef event_t
#define event_t ulong

#define __CLARION_UNSET_EVENTS(variable)                                                                    \
    for (uint __clarion_event = 0; __clarion_event < sizeof(variable) / sizeof(event_t); ++__clarion_event) \
    ((__private event_t*)&variable)[__clarion_event] = __CLARION_UNSET_EVENT

enum { __clarion_local_side, __clarion_global_side };

// One copy, or the rows of a tile: copies of one site, shape and event, each a pitch after the last. It is
// kept small because a CPU driver has a whole group's tables on one stack.
typedef struct {
    size_t start[2];  // By side, as is the next.
    int pitch[2];
    uint rows;
    uint count, stride;  // In elements. The stride is that of the global side.
    ushort element_size, destination;
    uint site;
    uint event;  // Its serial number.
} __clarion_copy;

typedef struct {
    __global uint* report;
    uint launch;
    uint item;
    uint speaks;  // For its group.
    uint count, last_event;
    uint is_incomplete;
    __clarion_copy copies[__CLARION_MOST_COPIES];
} __clarion_copy_table;

#define __CLARION_BEGIN_COPIES                                                \
    __clarion_copy_table __clarion_own_copies;                                \
    __private __clarion_copy_table* __clarion_copies = &__clarion_own_copies; \
    __clarion_copies->launch = __clarion->launch;                             \
    __clarion_copies->report = __clarion->report;                             \
    __clarion_copies->item = __clarion_item->item;                            \
    __clarion_copies->speaks = __clarion_is_first();                          \
    __clarion_copies->count = __clarion_copies->last_event = __clarion_copies->is_incomplete = 0

#define __clarion_detail(number, reason) upsample((uint)(number), (uint)(reason))

__CLARION_INLINE void __clarion_count_for_group(__private const __clarion_copy_table* table, uint site,
                                                uint kind, ulong detail) {
    if (table->speaks)
        __clarion_count_shadow(table->report, table->launch, site, kind, __CLARION_NULL, 0, 0, 0, table->item,
                               detail);
}

// For an address that goes to a function that is not inlined. The compiler would move a local array's into
// that function, as a constant, and PoCL 3 crashes on it there.
__CLARION_INLINE size_t __clarion_as_variable(size_t address) {
    volatile size_t variable = address;
    return variable;
}

// Lets one vote stand for all of a call's arguments. Two lists that differ in one word never share a hash.
__CLARION_INLINE ulong __clarion_hash_in(ulong hash, ulong word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15UL;
    return hash ^ hash >> 32;
}

// Stops the group if it is true.
__CLARION_INLINE bool __clarion_arguments_differ(__private __clarion_item_state* self,
                                                 __private const __clarion_copy_table* table, uint site,
                                                 ulong hash) {
    ulong first_hash;
    const uint dissenter = __clarion_vote(self, hash, &first_hash);
    if (dissenter == UINT_MAX) return false;
    __clarion_count_for_group(table, site, __CLARION_COPY_MISUSE,
                              __clarion_detail(dissenter, __CLARION_ARGUMENTS_DIFFER));
    return self->is_stopped = true;
}

__CLARION_INLINE bool __clarion_overlaps(__private const __clarion_copy* copy, uint side, size_t address,
                                         size_t size) {
    if (copy->count == 0) return false;
    const size_t step = (size_t)copy->element_size * (side == __clarion_global_side ? copy->stride : 1);
    const size_t length = step * (copy->count - 1) + copy->element_size;
    size_t start = copy->start[side];
    for (uint row = 0; row < copy->rows; ++row, start += copy->pitch[side]) {
        if (address + size <= start || address >= start + length) continue;
        if (address <= start) return true;
        const size_t phase = (address - start) % step;
        if (phase < copy->element_size || phase + size > step) return true;
    }
    return false;
}

// Reports the first copy in flight that forbids an access, and says whether there is one. `sides` has a bit
// for each that the address may lie in.
__CLARION_NOINLINE bool __clarion_find_conflict(__private const __clarion_copy_table* table, uint site,
                                                uint sides, bool writes, size_t address, size_t size,
                                                uint object, size_t object_start, size_t object_size) {
    for (uint entry = 0; entry < table->count; ++entry) {
        __private const __clarion_copy* copy = table->copies + entry;
        for (uint side = 0; side < 2; ++side) {
            const bool is_destination = side == copy->destination;
            if (!(sides >> side & 1) || !(writes || is_destination)) continue;
            if (!__clarion_overlaps(copy, side, address, size)) continue;
            const uint reason = is_destination ? __CLARION_USES_DESTINATION : __CLARION_WRITES_SOURCE;
            __clarion_count_shadow(table->report, table->launch, site, __CLARION_COPY_CONFLICT, object,
                                   address - object_start, size, object_size, table->item,
                                   __clarion_detail(copy->site + 1, reason));
            return true;
        }
    }
    return false;
}

// A kernel without copies has a null table, which its helpers' tests fold away on.
__CLARION_INLINE void __clarion_check_copies(__private const __clarion_copy_table* table, uint site,
                                             uint sides, bool writes, size_t address, size_t size,
                                             __clarion_provenance provenance) {
    if (!table || table->count == 0) return;
    __clarion_find_conflict(table, site, sides, writes, __clarion_as_variable(address), size,
                            provenance.object, __clarion_as_variable(provenance.start), provenance.size);
}

__CLARION_INLINE void __clarion_lose_copy(__private __clarion_copy_table* table, uint omission) {
    table->is_incomplete = 1;
    __clarion_note_omission(table->report, omission);
}

// Reports an event, other than 0, that no copy in flight has.
__CLARION_INLINE void __clarion_check_event(__private const __clarion_copy_table* table, uint site,
                                            event_t event) {
    for (uint entry = 0; entry < table->count; ++entry) {
        if (table->copies[entry].event == (uint)event) return;
    }
    if (event == __CLARION_UNSET_EVENT)
        __clarion_count_for_group(table, site, __CLARION_COPY_MISUSE, __CLARION_EVENT_IS_UNSET);
    else if (!table->is_incomplete)
        __clarion_count_for_group(table, site, __CLARION_COPY_MISUSE,
                                  __clarion_detail(event >> 32, __CLARION_EVENT_IS_RELEASED));
}

// Gives the event of a copy that was passed `event`.
__CLARION_NOINLINE event_t __clarion_event_for(__private __clarion_copy_table* table, uint site,
                                               event_t event) {
    if (event == 0) return __clarion_detail(site + 1, ++table->last_event);
    __clarion_check_event(table, site, event);
    return event;
}

// Checks one side of a new copy against those in flight.
__CLARION_NOINLINE void __clarion_check_side(__private const __clarion_copy_table* table, uint site,
                                             uint side, bool writes, size_t start, size_t count,
                                             size_t stride, uint element_size, uint object,
                                             size_t object_start, size_t object_size) {
    if (!table->speaks || count == 0 || table->count == 0 || table->is_incomplete) return;
    const size_t pieces = stride > 1 ? count : 1, size = stride == 1 ? count * element_size : element_size;
    for (size_t piece = 0; piece < pieces; ++piece) {
        if (__clarion_find_conflict(table, site, 1 << side, writes, start + piece * stride * element_size,
                                    size, object, object_start, object_size))
            return;
    }
}

// The bounds check leaves out a copy that does not fit, and so it counts as empty.
__CLARION_INLINE bool __clarion_side_fits(__clarion_provenance provenance, size_t start, size_t count,
                                          size_t stride, uint element_size) {
    const size_t size = ((count - 1) * stride + 1) * element_size;
    return count <= UINT_MAX && __clarion_fits(start - provenance.start, size, provenance.size);
}

__CLARION_INLINE bool __clarion_add_row(__private __clarion_copy* tile, __private const __clarion_copy* row) {
    if (tile->site != row->site || tile->event != row->event || tile->count != row->count ||
        tile->stride != row->stride)
        return false;
    int pitch[2];
    for (uint side = 0; side < 2; ++side) {
        const size_t distance = row->start[side] - tile->start[side];
        pitch[side] = tile->rows == 1 ? (int)distance : tile->pitch[side];
        if (distance != (size_t)pitch[side] * tile->rows) return false;
    }
    tile->pitch[0] = pitch[0];
    tile->pitch[1] = pitch[1];
    ++tile->rows;
    return true;
}

__CLARION_NOINLINE void __clarion_start_copy(__private __clarion_copy_table* table, uint site, event_t event,
                                             uint destination, size_t local_start, size_t global_start,
                                             size_t count, size_t stride, uint element_size) {
    if (stride == 0) __clarion_count_for_group(table, site, __CLARION_COPY_MISUSE, __CLARION_STRIDE_IS_ZERO);
    const __clarion_copy copy = {.start = {local_start, global_start},
                                 .rows = 1,
                                 .count = stride != 0 ? count : 0,
                                 .stride = stride,
                                 .element_size = element_size,
                                 .destination = destination,
                                 .site = site,
                                 .event = event};
    for (uint entry = 0; entry < table->count; ++entry) {
        if (__clarion_add_row(table->copies + entry, &copy)) return;
    }
    if (table->count < __CLARION_MOST_COPIES && copy.stride == stride)
        table->copies[table->count++] = copy;
    else
        __clarion_lose_copy(table, __CLARION_LACKED_COPY_ROOM);
}

// How many of a wait's events lie within their variable.
__CLARION_INLINE int __clarion_events_within(__clarion_provenance provenance, size_t address, int count) {
    if (provenance.object == __CLARION_UNKNOWN || count <= 0) return count;
    const size_t offset = address - provenance.start;
    return offset < provenance.size ? min((ulong)count, (ulong)(provenance.size - offset) / sizeof(event_t))
                                    : 0;
}

__CLARION_NOINLINE ulong __clarion_hash_events(__private const event_t* events, int count, int wanted) {
    ulong hash = __clarion_hash_in(0, wanted);
    for (int index = 0; index < count; ++index) hash = __clarion_hash_in(hash, events[index]);
    return hash;
}

// A list may hold an event twice, so all are checked before any is released.
__CLARION_NOINLINE void __clarion_await(__private __clarion_copy_table* table, uint site,
                                        __private const event_t* events, int count, int wanted) {
    if (count < wanted)
        __clarion_count_for_group(table, site, __CLARION_COPY_MISUSE, __CLARION_LIST_IS_SHORT);
    for (int index = 0; index < count; ++index) {
        if (events[index] != 0)
            __clarion_check_event(table, site, events[index]);
        else
            __clarion_count_for_group(table, site, __CLARION_WAIT_FOR_NOTHING, 0);
    }
    uint kept = 0;
    for (uint entry = 0; entry < table->count; ++entry) {
        bool is_awaited = false;
        for (int index = 0; index < count; ++index)
            is_awaited |= table->copies[entry].event == (uint)events[index];
        if (!is_awaited) table->copies[kept++] = table->copies[entry];
    }
    table->count = kept;
}

__CLARION_NOINLINE void __clarion_end_copies(__private const __clarion_copy_table* table, bool is_stopped) {
    for (uint entry = 0; !is_stopped && entry < table->count; ++entry)
        __clarion_count_for_group(table, table->copies[entry].site, __CLARION_COPY_UNAWAITED, 0);
}

#endif
