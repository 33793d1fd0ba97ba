// Logs atomic operations and fences, if __CLARION_LOGS_ORDER. An operation takes its place in the log before
// it is made, and reads the log's length after. So a release that an acquire saw began before that one ended.

#define __clarion_log_of(state) ((__global __clarion_log_head*)(state)->shadow)
#define __clarion_events_in(log) ((volatile __global __clarion_event*)((__global uchar*)(log) + 128))

// A full log's counts stop soon after, so that they never wrap.
__CLARION_INLINE uint __clarion_take_entry(volatile __global uint* count, uint capacity) {
    return *count > capacity ? capacity : atomic_inc(count);
}

__CLARION_INLINE void __clarion_log_suspect(__global __clarion_log_head* log, uint capacity,
                                            __global uint* report,
                                            __private const __clarion_suspect* suspect) {
    const uint entry = __clarion_take_entry(&log->suspects, capacity);
    if (entry < capacity)
        ((__global __clarion_suspect*)(__clarion_events_in(log) + capacity))[entry] = *suspect;
    ((__global __clarion_report_head*)report)->has_faults = 1;
}

#define __clarion_has_released(log) (*(volatile __global uint*)&(log)->has_released)

__CLARION_NOINLINE void __clarion_note_release(__global __clarion_log_head* log) {
    if (__clarion_has_released(log)) return;
    atomic_or(&log->has_released, 1);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}

// Gives its place plus one, or 0 if the log is full.
__CLARION_NOINLINE uint __clarion_log_event(__global __clarion_log_head* log, uint capacity, uint item_bits,
                                            ulong address, ulong local_stamp, ulong global_stamp, uint first,
                                            uint count, uint traits) {
    const uint entry = __clarion_take_entry(&log->events, capacity);
    if (entry >= capacity) return 0;
    const __clarion_event event = {address, local_stamp, global_stamp, {first, count}, UINT_MAX, traits};
    *(__global __clarion_event*)(__clarion_events_in(log) + entry) = event;
    if (entry == 0) log->item_bits = item_bits;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return entry + 1;
}

__CLARION_NOINLINE void __clarion_end_event(__global __clarion_log_head* log, uint entry) {
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    __clarion_events_in(log)[entry].end = atomic_or(&log->events, 0);
}

// A work-item that spins adds nothing to the log.
__CLARION_NOINLINE bool __clarion_repeats_event(__global __clarion_log_head* log, uint entry, ulong address,
                                                uint traits) {
    return __clarion_events_in(log)[entry].address == address &&
           __clarion_events_in(log)[entry].traits == traits;
}
