// default races+uninit
kernel void builtins(global float* data, global int* count, local float* tile) {
    vstore4(vload4(1, data), 0, data);
    atomic_inc(count);
    event_t copied = async_work_group_copy(tile, data, 8, 0);
    wait_group_events(1, &copied);
}
