// Faulty async copies, marked as faults.cl is. There are two groups of 16, and `n` is 64.

#define MINE (out + 16 * get_group_id(0))

kernel void no_wait(global int* out, global const int* in, local int* scratch) {
    async_work_group_copy(scratch, in, 12, 0);  //! async-copy 2 the group of work-item (0, 0, 0) left the kernel
    barrier(CLK_LOCAL_MEM_FENCE);
    MINE[get_local_id(0)] = scratch[get_local_id(0)];  //! async-copy 24 work-item (0, 0, 0) read element 0 of 'scratch' (argument 2, local, 16 int) before it had awaited the async copy at line 6
}

int element(local const int* tile, int index) {
    return tile[index];  //! async-copy 32 read element 16 of 'tile'
}

kernel void wrong_event(global int* out, global const int* in, int n) {
    local int tile[32];
    event_t loaded[2];
    for (int side = 0; side < 2; ++side) loaded[side] = async_work_group_copy(tile + 16 * side, in, 16, 0);  //! async-copy 2 no wait_group_events
    wait_group_events(1, loaded);
    const int l = get_local_id(0);
    MINE[l] = tile[l] + element(tile, 16 + l);
    if (n == 64) return;
    wait_group_events(1, loaded + 1);
}

kernel void in_flight(global int* out, global const int* in) {
    local int tile[4][8], other[16];
    const int l = get_local_id(0);
    event_t done = 0;
    for (int row = 0; row < 4; ++row) done = async_work_group_copy(tile[3 - row], in + 9 * row, 6, done);
    if (l >= 8) tile[0][l - 8] = 0;  //! async-copy 12 work-item (8, 0, 0) wrote element 0 of 'tile'
    wait_group_events(1, &done);
    barrier(CLK_LOCAL_MEM_FENCE);
    done = async_work_group_strided_copy(MINE, tile[1], 4, 3, 0);
    if (l == 5) tile[1][3] = tile[1][2];  //! async-copy 2 at line 34, which reads there
    other[l] = MINE[l];                   //! async-copy 8 which writes there
    wait_group_events(1, &done);
}

kernel void overlapping(global int* out, global const int* in, local int* scratch) {
    event_t done = async_work_group_copy(scratch, in, 9, 0);
    async_work_group_copy(scratch + 8, in, 8, done);  //! async-copy 2 wrote elements 8 to 15 of 'scratch'
    async_work_group_copy(MINE, scratch, 2, done);    //! async-copy 2 with async_work_group_copy before it had awaited the async copy at line 41
    wait_group_events(1, &done);
}

kernel void bad_events(global int* out, global const int* in, local int* scratch, int n) {
    event_t events[2], unset;
    events[0] = async_work_group_copy(scratch, in, 4, 0);
    wait_group_events(2, events);  //! async-copy 2 its variable was never set
    wait_group_events(1, events);  //! async-copy 2 the event of the async copy at line 49
    events[1] = async_work_group_copy(scratch + 4, in, 4, events[0]);  //! async-copy 2 an earlier wait had released
    wait_group_events(n, events + 1);  //! async-copy 2 more events than the list holds
    unset = async_work_group_copy(scratch + 8, in, 4, unset);  //! async-copy 2 never set
    async_work_group_strided_copy(scratch + 12, in, 4, n - 64, unset);  //! async-copy 2 a stride of 0
    wait_group_events(1, &unset);
}

kernel void own_arguments(global int* out, global const int* in, local int* scratch) {
    event_t done = async_work_group_copy(scratch, in + get_global_id(0) / 20, 16, 0);  //! async-copy 1 work-item (16, 0, 0) and work-item (20, 0, 0) of one group passed different arguments
    event_t both[2] = {done, async_work_group_copy(scratch, in, 0, 0)};
    wait_group_events(1, both + get_local_id(0) % 2);  //! async-copy 1 work-item (0, 0, 0) and work-item (1, 0, 0)
}

kernel void one_copies(global int* out, global const int* in, local int* scratch) {
    event_t done = 0;
    if (get_global_id(0) == 0) done = async_work_group_copy(scratch, in, 16, 0);  //! async-copy 1 went different ways at line 67
    else if (get_group_id(0) == 1) done = async_work_group_copy(scratch, in, 16, 0);
    if (get_local_id(0) > 7) return;
    wait_group_events(1, &done);  //! async-copy 1 work-item (16, 0, 0) and work-item (24, 0, 0) of one group went different ways at line 69
}
