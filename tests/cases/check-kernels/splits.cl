// Groups that split on their way to a barrier which no work-item reaches. That is correct; with -DFAULTY some
// reach it, and the file is marked as faults.cl is. There are two groups of 16, and `in[0]` is 100.

#ifdef FAULTY
#define SHARES(in) (in[0] == 100)
#else
#define SHARES(in) (in[0] != 100)
#endif

kernel void early_return(global int* out, global const int* in) {
    if (get_local_id(0) >= 12) return;
    if (SHARES(in)) barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 2 at line 11
    out[get_global_id(0)] = 7;
}

kernel void first_returns_before_local_memory(global int* out, global const int* in) {
    const int item = get_local_id(0);
    if (get_global_id(0) == 0) return;
    local int tile[16];
    int sum = item;
    tile[item] = 3 * item;
    if (get_group_id(0) == 1 || SHARES(in)) {
        barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 1 at line 18
        sum += tile[15 - item];
    }
    out[get_global_id(0)] = sum + tile[item];
}

kernel void all_return_in_two_steps(global int* out, global const int* in) {
    if (get_local_id(0) < 3) return;
    out[get_global_id(0)] = 7;
    if (!SHARES(in)) return;
    barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 2 at line 30
    out[get_global_id(0)] = 8;
}

int doubled(int value, bool shares) {
    if (value % 4 == 1) return -1;
    if (shares) barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 2 at line 38
    return 2 * value;
}

kernel void in_a_helper(global int* out, global const int* in) {
    out[get_global_id(0)] = doubled(get_local_id(0), SHARES(in));
}

kernel void in_a_branch(global int* out, global const int* in, local int* scratch) {
    const int item = get_local_id(0);
    scratch[item] = 0;
    if (item > 4) {
        if (SHARES(in)) barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 2 at line 50
        scratch[item] = item;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = scratch[item];
}
