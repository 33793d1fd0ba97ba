// What compact cells have to tell apart. Marked as races.cl is, with two groups of 16.

kernel void long_loops(global int* out, int n) {
    local int tile[16], kept[16];
    const int l = get_local_id(0), i = get_global_id(0);
    kept[l] = out[i] = l;
    int sum = 0;
    for (int turn = 0; turn < 1100 * n; ++turn) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (turn > 100) sum += kept[l ^ 1] + out[i ^ 1];
        if (turn % 31 == 0) tile[(l + turn) % 16] = turn;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    tile[l] = out[i] = sum;
    sum = tile[15 - l];    //! data-race * of 'tile'
    sum += out[i ^ 1];     //! data-race * of 'out'
    out[32 + i] = sum;
}

// 5 and 149 have one digest.
kernel void values(global int* out) {
    local int pair, twice, tile[16], copied[16];
    const int l = get_local_id(0), i = get_global_id(0);
    if (i < 2) out[0] = i ? 256 : 5;  //! data-race 1 element 0 of 'out'
    if (i < 2) pair = i ? 256 : 5;    //! data-race 1 of 'pair'
    if (i == 0) out[1] = twice = 5;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 1) out[1] = 149;  //! data-race 1 element 1 of 'out'

    const int own = i == 0 ? (out[2] = 7, out[2]) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 1) out[2] = 7;  //! data-race 1 read element 2 of 'out'
    if (i < 2) vstore2((int2)(0x01010101 << i), 4, out);  //! data-race 1 element 8 of 'out'
    if (l == 0) out[4 + get_group_id(0)] = own;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[4 + get_group_id(0)] = 9;  //! same-value 30 element 4 of 'out'

    event_t done = async_work_group_copy(copied, out + 16, 16, 0);
    tile[l] = l;
    wait_group_events(1, &done);
    out[32 + i] = tile[15 - l] + copied[15 - l];  //! data-race * of 'tile'
}

// Each cell has had two readers, and the one that it names is the one that writes.
kernel void second_reader(global int* out) {
    local int flag;
    const int l = get_local_id(0), i = get_global_id(0);
    flag = 0;  //! same-value 30 of 'flag'
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    if (i == 0) sum += flag + out[0];
    if (i == 1) sum += flag + out[0];
    barrier(0);
    if (i == 0) flag = sum;    //! data-race 1 at line 52
    if (i == 0) out[0] = sum;  //! data-race 1 at line 52
}

// What a cell had before must not crowd out what it needs now.
kernel void crowded(global int* out, global long4* other) {
    local int count;
    const int l = get_local_id(0), i = get_global_id(0), g = get_group_id(0);
    if (l == 0) count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    int sum = out[g];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    sum += count;
    if (l == 15) count = 0;  //! data-race * at line 67
    atomic_inc(&out[g]);
    if (l == 15) sum += out[g];  //! data-race * with atomic_inc

    out[2 + g] = 1;  //! same-value 30 of 'out'
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) out[2 + g] = 0;  //! data-race 2 at line 72

    if (i < 2) other[0].xz = (long2)(i + 1, 7);  //! data-race 1 of 'other' //! same-value 1 of 'other'
    out[32 + i] = sum;
}
