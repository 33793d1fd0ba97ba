// Marked as races.cl is, with two groups of 16.

__attribute__((intel_reqd_sub_group_size(8))) kernel void sub_groups(global int* out) {
    local int tile[16];
    const int l = get_local_id(0), i = get_global_id(0);
    tile[l] = l;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    int sum = tile[l ^ 7];
    sum += tile[l ^ 8];  //! data-race * at line 6
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[l] = sum;
    sum = tile[l ^ 1];  //! data-race * at line 11

    out[i] = sum;
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);
    sum = out[i ^ 7];
    sum += out[i ^ 8];  //! data-race * at line 14
    out[32 + i] = sum;
}
