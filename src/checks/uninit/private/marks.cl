// Unwritten private memory. A variable that may be read before it is written has an array of marks beside it,
// one for each granule. A mark is 0 where the value is good, __CLARION_FRESH where nothing has written, and
// otherwise one more than the site of the read whose unwritten value it was made from. Counts are constants,
// so for a small variable the compiler keeps the marks in registers, and drops those that it can work out.

typedef ushort __clarion_taint;
#define __CLARION_FRESH USHRT_MAX

// Unlike max(), it folds before the driver links its built-ins.
__CLARION_INLINE __clarion_taint __clarion_worse_mark(__clarion_taint one, __clarion_taint other) {
    return one > other ? one : other;
}

__CLARION_INLINE __clarion_taint __clarion_read_at(uint site, __clarion_taint mark) {
    return mark == __CLARION_FRESH && site < __CLARION_FRESH ? site + 1 : mark;
}

// Defines a function that takes a step for each `at` below its parameter `count`, and gives `result`. A few
// steps are inlined one by one, and more are a call: with a loop at each use, a large program would compile
// for minutes.
#define __CLARION_SWEEP(name, parameters, arguments, step) \
    __CLARION_NOINLINE uint name##_in_loop parameters {    \
        uint result = 0;                                   \
        for (uint at = 0; at < count; ++at) step;          \
        return result;                                     \
    }                                                      \
    __CLARION_INLINE uint name parameters {                \
        if (count > 4) return name##_in_loop arguments;    \
        uint result = 0, at = 0;                           \
        if (count > 0) step, ++at;                         \
        if (count > 1) step, ++at;                         \
        if (count > 2) step, ++at;                         \
        if (count > 3) step;                               \
        return result;                                     \
    }

__CLARION_SWEEP(__clarion_set_marks, (__private __clarion_taint * marks, uint count, __clarion_taint value),
                (marks, count, value), marks[at] = value)

__CLARION_SWEEP(__clarion_copy_marks,
                (__private __clarion_taint * to, __private const __clarion_taint* from, uint count),
                (to, from, count), to[at] = from[at])

__CLARION_SWEEP(__clarion_worst_mark, (__private const __clarion_taint* marks, uint count), (marks, count),
                result = __clarion_worse_mark(result, marks[at]))

// For a value that is read at `site`, and goes into another granule for granule.
__CLARION_SWEEP(__clarion_pass_marks,
                (uint site, __private __clarion_taint* to, __private const __clarion_taint* from, uint count),
                (site, to, from, count),
                to[at] = __clarion_worse_mark(to[at], __clarion_read_at(site, from[at])))

__CLARION_SWEEP(__clarion_add_mark, (__private __clarion_taint * to, uint count, __clarion_taint mark),
                (to, count, mark), to[at] = __clarion_worse_mark(to[at], mark))

// The end of the run from `first` on in which all marks are `mark`, or else none is.
__CLARION_SWEEP(__clarion_end_of_run,
                (__private const __clarion_taint* marks, uint count, uint first, __clarion_taint mark,
                 bool are_all),
                (marks, count, first, mark, are_all),
                result += (result == at) & ((at < first) | ((marks[at] == mark) == are_all)))

// For a value that is read at `site`, and goes into each granule of another.
__CLARION_INLINE void __clarion_mix_marks(uint site, __private __clarion_taint* to,
                                          __private const __clarion_taint* from, uint to_count,
                                          uint from_count) {
    __clarion_add_mark(to, to_count, __clarion_read_at(site, __clarion_worst_mark(from, from_count)));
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
    const uint first = __clarion_end_of_run(marks, count, 0, worst, false);
    const uint end = __clarion_end_of_run(marks, count, first, worst, true);
    __clarion_count_mark(state->report, state->launch, site, __CLARION_UNWRITTEN_PRIVATE, worst,
                         object.object, offset + first * granule, (end - first) * granule, object.size,
                         __CLARION_POSITION_IN(state));
    return true;
}

// For a struct or a vector that leaves private memory.
__CLARION_INLINE void __clarion_export_marks(__private const __clarion_state* state, uint site,
                                             __clarion_taint worst, bool is_all_bad) {
    if (__builtin_expect(worst == 0, 1)) return;
    __clarion_count_mark(state->report, state->launch, site,
                         is_all_bad ? __CLARION_UNWRITTEN_PRIVATE : __CLARION_PARTLY_WRITTEN, worst,
                         __CLARION_NULL, 0, 0, 0, __CLARION_POSITION_IN(state));
}

__CLARION_INLINE bool __clarion_are_all_bad(__private const __clarion_taint* marks, uint count) {
    return __clarion_end_of_run(marks, count, 0, 0, false) == count;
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
