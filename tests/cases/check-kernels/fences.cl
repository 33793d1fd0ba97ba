// The order that OpenCL C 1.2's atomics and fences make. Marked as races.cl is, with two groups of 16.
// other[n] starts as 200 + n.

#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)
#define IS_LAST(n) (atomic_inc(&other[n]) == 201 + n)

kernel void last_group(global int* out, global int* other) {
    local int is_last;
    const int l = get_local_id(0), g = get_group_id(0);
    out[get_global_id(0)] = l;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (l == 0) {
        FENCE;
        is_last = IS_LAST(0);
        FENCE;
        if (is_last) other[0] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (is_last) out[32 + l] = out[l] + out[31 - l];
    if (l != 0) return;

    out[50 + g] = 1;
    const bool lacks_release = IS_LAST(1);
    FENCE;
    if (lacks_release) out[52] = out[51 - g];  //! data-race 1 no release and acquire of device scope

    out[54 + g] = 1;
    FENCE;
    if (IS_LAST(2)) out[56] = out[55 - g];  //! data-race 1 at line 27

    out[58 + g] = 1;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    const bool has_wrong_space = IS_LAST(3);
    FENCE;
    if (has_wrong_space) out[60] = out[59 - g];  //! data-race 1 at line 31
}

void lock(volatile global int* word, int free) {
    while (atomic_cmpxchg(word, free, -1) != free) {
    }
    read_mem_fence(CLK_GLOBAL_MEM_FENCE);
}

void unlock(volatile global int* word, int free) {
    write_mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg(word, free);
}

kernel void locks(global int* out, global int* other) {
    if (get_local_id(0) != 0) return;
    const int g = get_group_id(0);
    lock(other + 1 + g, 201 + g);
    out[1] += 1;  //! data-race 1+ element 1 of 'out'
    unlock(other + 1 + g, 201 + g);

    for (int turn = 0; turn < 100; ++turn) {
        lock(other, 200);
        out[0] += out[2];
        out[2] = turn;
        unlock(other, 200);
    }

    lock(other + 3, 203);
    out[3] += 1;  //! data-race 1+ element 3 of 'out'
    atomic_xchg(other + 3, 203);
}
