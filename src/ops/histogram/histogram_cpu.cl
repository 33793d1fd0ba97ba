// Histograms for CPUs. Each work-item counts a stretch of the array in `size` counters of its own, and adds
// them to the result.

kernel void count_bins(global const BITS* input, ulong first, uint count, global const KEY* thresholds,
                       SEARCH_PARAMETERS, volatile global uint* counts, global uint* room, uint size) {
    const Search search = {SEARCH_ARGUMENTS};
    global uint* counters = room + get_global_id(0) * size;
    for (uint k = 0; k < size; ++k) counters[k] = 0;

    input += first;
    const uint end = (ulong)count * (get_global_id(0) + 1) / get_global_size(0);
    uint at = (ulong)count * get_global_id(0) / get_global_size(0);
    for (; at + LANES <= end; at += LANES) {
        const Indices bins = bins_of(vload8(0, input + at), &search, thresholds);
        ++counters[bins.s0], ++counters[bins.s1], ++counters[bins.s2], ++counters[bins.s3];
        ++counters[bins.s4], ++counters[bins.s5], ++counters[bins.s6], ++counters[bins.s7];
    }
    for (; at < end; ++at) ++counters[bins_of((Elements)input[at], &search, thresholds).s0];

    for (uint bin = 0; bin <= last; ++bin) add_to_count(counts, bin, counters[bin]);
}
