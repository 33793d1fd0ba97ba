// The least and the greatest key, for a histogram without a range.
//
// GROUP_SIZE  1 on a CPU

// Each group takes a stretch of the array, and has two places in `extremes`: for the complement of its least
// key, and for its greatest. Both start as 0, and only rise from launch to launch.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void find_extremes(global const BITS* input,
                                                                                  ulong first, uint count,
                                                                                  global ulong* extremes) {
    local KEY lows[GROUP_SIZE];
    local KEY highs[GROUP_SIZE];
    const uint item = get_local_id(0);
    const uint group = get_group_id(0);
    const uint vectors = count / LANES;
    const uint start = (ulong)vectors * group / get_num_groups(0);
    const uint end = (ulong)vectors * (group + 1) / get_num_groups(0);
    input += first;

    // The last few elements are in no vector.
    Keys low = keys_of((Elements)input[count - 1]);
    Keys high = low;
    for (uint at = vectors * LANES; at < count; ++at) {
        const Keys keys = keys_of((Elements)input[at]);
        low = min(low, keys);
        high = max(high, keys);
    }
    for (uint vector = start + item; vector < end; vector += GROUP_SIZE) {
        const Keys keys = keys_of(VECTOR(vload)(vector, input));
        low = min(low, keys);
        high = max(high, keys);
    }

    KEY lanes[2 * LANES];
    VECTOR(vstore)(low, 0, lanes);
    VECTOR(vstore)(high, 1, lanes);
    KEY least = lanes[0];
    KEY greatest = least;
#pragma unroll
    for (uint k = 1; k < 2 * LANES; ++k) {
        least = min(least, lanes[k]);
        greatest = max(greatest, lanes[k]);
    }
    lows[item] = least;
    highs[item] = greatest;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item != 0) return;
    for (uint k = 1; k < GROUP_SIZE; ++k) {
        least = min(least, lows[k]);
        greatest = max(greatest, highs[k]);
    }
    extremes[2 * group] = max(extremes[2 * group], ~(ulong)least);
    extremes[2 * group + 1] = max(extremes[2 * group + 1], (ulong)greatest);
}
