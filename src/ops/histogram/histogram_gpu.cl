// Histograms for GPUs. A few groups stride through the array, count in local memory, and add that to the
// result.
//
// GROUP_SIZE
// IS_CACHE    whether there are more bins than counters

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define VECTORS 2  // That a work-item loads at a time.
#define TILE (GROUP_SIZE * VECTORS * LANES)
#define UNCLAIMED UINT_MAX

// A group's counters. Where the bins are few, each has 2^`copies_log2` of them in neighbouring banks, so that
// neighbouring work-items seldom meet, even in one bin. Where they are many, the counters are a cache: each
// serves the first bin that claims it, which a crowded bin is likely to be, and the rest are counted in
// `counts`.
typedef struct {
    volatile local uint* counters;
    volatile local uint* owners;
    volatile global uint* counts;
    uint size;
    uint copies_log2;
} Tally;

void count_in(const Tally* tally, uint bin, uint last) {
#if IS_CACHE
    if (bin > last) return;
    const uint slot = (bin * 2654435761U >> 16) & (tally->size - 1);
    uint owner = tally->owners[slot];
    if (owner == UNCLAIMED) owner = atomic_cmpxchg(tally->owners + slot, UNCLAIMED, bin);
    if (owner == bin || owner == UNCLAIMED) {
        atomic_inc(tally->counters + slot);
    } else {
        add_to_count(tally->counts, bin, 1);
    }
#else
    const uint copy = get_local_id(0) & ((1U << tally->copies_log2) - 1);
    atomic_inc(tally->counters + (bin << tally->copies_log2) + copy);
#endif
}

GROUP_KERNEL void count_bins(global const BITS* input, ulong first, uint count, global const KEY* thresholds,
                             SEARCH_PARAMETERS, volatile global uint* counts, local uint* room, uint size) {
    const uint item = get_local_id(0);
    const Search search = {SEARCH_ARGUMENTS};
    const uint copies_log2 = IS_CACHE ? 0 : 31 - clz(size / (last + 2));
    const Tally tally = {room, room + size, counts, size, copies_log2};
    for (uint k = item; k < size; k += GROUP_SIZE) {
        room[k] = 0;
        if (IS_CACHE) room[size + k] = UNCLAIMED;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Wide loads need an aligned address. What lies before the first, and after the last tile, goes singly.
    input += first;
    const uint head = min(count, (uint)((0 - (size_t)input) % sizeof(Elements) / sizeof(BITS)));
    const uint tiles = (count - head) / TILE;
    global const Elements* vectors = (global const Elements*)(input + head);
    for (uint tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
        Elements elements[VECTORS];
#pragma unroll
        for (uint v = 0; v < VECTORS; ++v) elements[v] = vectors[(tile * VECTORS + v) * GROUP_SIZE + item];
#pragma unroll
        for (uint v = 0; v < VECTORS; ++v) {
            const Indices bins = bins_of(elements[v], &search, thresholds);
            count_in(&tally, bins.x, last);
            count_in(&tally, bins.y, last);
            count_in(&tally, bins.z, last);
            count_in(&tally, bins.w, last);
        }
    }
    for (uint k = get_global_id(0); k < count - tiles * TILE; k += get_global_size(0))
        count_in(&tally, bins_of((Elements)input[k < head ? k : k + tiles * TILE], &search, thresholds).x,
                 last);
    barrier(CLK_LOCAL_MEM_FENCE);

#if IS_CACHE
    for (uint slot = item; slot < size; slot += GROUP_SIZE)
        add_to_count(counts, room[size + slot], room[slot]);
#else
    const uint copies = 1U << copies_log2;
    for (uint bin = item; bin <= last; bin += GROUP_SIZE) {
        uint sum = 0;
        for (uint k = 0; k < copies; ++k) sum += room[bin * copies + ((k + item) & (copies - 1))];
        add_to_count(counts, bin, sum);
    }
#endif
}
