// default races
void meet(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void uniform(int n) {
    for (int i = 0; i < n; ++i) meet();
}

kernel void diverges(int n) {
    if (get_local_id(0) < n) barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void may_split(int n, int shares) {
    if (get_global_id(0) >= n) return;
    if (shares) barrier(CLK_LOCAL_MEM_FENCE);
}
