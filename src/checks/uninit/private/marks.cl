// Unwritten private memory. A variable that may be read before it is written has an array of marks beside it,
// one for each granule. A mark is 0 where the value is good, __CLARION_FRESH where nothing has written, and
// otherwise one more than the site of the read whose unwritten value it was made from. Counts are constants,
// so for a small variable the compiler keeps the marks in registers, and drops those that it can work out.

typedef ushort __clarion_taint;
#define __CLARION_FRESH USHRT_MAX

__CLARION_INLINE void __clarion_set_marks(__private __clarion_taint* marks, uint count,
                                          __clarion_taint value) {
    for (uint at = 0; at < count; ++at) marks[at] = value;
}

__CLARION_INLINE void __clarion_copy_marks(__private __clarion_taint* to,
                                           __private const __clarion_taint* from, uint count) {
    for (uint at = 0; at < count; ++at) to[at] = from[at];
}

// Unlike max(), it folds before the driver links its built-ins.
__CLARION_INLINE __clarion_taint __clarion_worse_mark(__clarion_taint one, __clarion_taint other) {
    return one > other ? one : other;
}

__CLARION_INLINE __clarion_taint __clarion_worst_mark(__private const __clarion_taint* marks, uint count) {
    __clarion_taint worst = 0;
    for (uint at = 0; at < count; ++at) worst = __clarion_worse_mark(worst, marks[at]);
    return worst;
}

__CLARION_INLINE __clarion_taint __clarion_read_at(uint site, __clarion_taint mark) {
    return mark == __CLARION_FRESH && site < __CLARION_FRESH ? site + 1 : mark;
}

#define __CLARION_PASS_MARKS            \
    for (uint at = 0; at < count; ++at) \
    to[at] = __clarion_worse_mark(to[at], __clarion_read_at(site, from[at]))

// Unrolled at each use, the long loops would take most of the time that a large program compiles.
__CLARION_NOINLINE void __clarion_pass_many_marks(uint site, __private __clarion_taint* to,
                                                  __private const __clarion_taint* from, uint count) {
    __CLARION_PASS_MARKS;
}

// For a value that is read at `site`, and goes into another granule for granule.
__CLARION_INLINE void __clarion_pass_marks(uint site, __private __clarion_taint* to,
                                           __private const __clarion_taint* from, uint count) {
    if (count > 16) {
        __clarion_pass_many_marks(site, to, from, count);
    } else {
        __CLARION_PASS_MARKS;
    }
}

// The same where each granule depends on all.
__CLARION_INLINE void __clarion_mix_marks(uint site, __private __clarion_taint* to,
                                          __private const __clarion_taint* from, uint to_count,
                                          uint from_count) {
    const __clarion_taint mark = __clarion_read_at(site, __clarion_worst_mark(from, from_count));
    for (uint at = 0; at < to_count; ++at) to[at] = __clarion_worse_mark(to[at], mark);
}

// A fault is counted at the read. If that was earlier, the record has no object, and the use's site for an
// offset.
__CLARION_NOINLINE void __clarion_count_mark(__global uint* report, uint launch, uint site, uint kind,
                                             uint mark, uint object, size_t offset, size_t size,
                                             size_t object_size, size_t x, size_t y, size_t z, size_t order) {
    if (((volatile __global __clarion_report_head*)report)->omissions & __CLARION_LOST_PRIVATE_WRITE) return;
    const bool is_earlier = mark != __CLARION_FRESH;
    if (is_earlier) object = __CLARION_NULL;
    __clarion_count(report, launch, is_earlier ? mark - 1 : site, kind, object,
                    object == __CLARION_NULL ? site : offset, size, object_size, x, y, z, order);
}

// For a use of `count` granules at `offset` in the object. It gives true after a fault.
__CLARION_INLINE bool __clarion_use_marks(__private const __clarion_state* state, uint site,
                                          __private const __clarion_taint* marks, uint count, uint granule,
                                          __clarion_provenance object, size_t offset) {
    const __clarion_taint worst = __clarion_worst_mark(marks, count);
    if (__builtin_expect(worst == 0, 1)) return false;
    uint first = count, last = 0;
    for (uint at = 0; at < count; ++at) {
        first = marks[at] == worst && first == count ? at : first;
        last = marks[at] == worst && (at == first || at == last + 1) ? at : last;
    }
    __clarion_count_mark(state->report, state->launch, site, __CLARION_UNWRITTEN_PRIVATE, worst,
                         object.object, offset + first * granule, (last + 1 - first) * granule, object.size,
                         __CLARION_POSITION);
    return true;
}

// For a struct or a vector that leaves private memory.
__CLARION_INLINE void __clarion_export_marks(__private const __clarion_state* state, uint site,
                                             __clarion_taint worst, bool is_all_bad) {
    if (__builtin_expect(worst == 0, 1)) return;
    __clarion_count_mark(state->report, state->launch, site,
                         is_all_bad ? __CLARION_UNWRITTEN_PRIVATE : __CLARION_PARTLY_WRITTEN, worst,
                         __CLARION_NULL, 0, 0, 0, __CLARION_POSITION);
}

__CLARION_INLINE bool __clarion_are_all_bad(__private const __clarion_taint* marks, uint count) {
    bool are_bad = true;
    for (uint at = 0; at < count; ++at) are_bad &= marks[at] != 0;
    return are_bad;
}

#define __CLARION_MARKS(provenance) ((__private __clarion_taint*)(provenance).marks)

// After a write that may have gone to a variable whose marks cannot be found, no mark is believed.
__CLARION_INLINE void __clarion_note_write(__private const __clarion_state* state,
                                           __clarion_provenance provenance, size_t address,
                                           bool may_be_shared) {
    if (!__CLARION_ANY_UNKNOWN || provenance.object != __CLARION_UNKNOWN) return;
    if (!may_be_shared ||
        __clarion_guess(state, provenance, address, address, 1, __CLARION_READS).object == __CLARION_NULL)
        __clarion_note_omission(state->report, __CLARION_LOST_PRIVATE_WRITE);
}
