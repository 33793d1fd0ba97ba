// Correct async copies. There are two groups of 16, and `n` is 64.

#define MINE (out + 32 * get_group_id(0))

kernel void double_buffered(global int* out, global const int* in, int n) {
    local int tiles[2][16];
    event_t loaded[2];
    loaded[0] = async_work_group_copy(tiles[0], in, 16, 0);
    int sum = 0;
    for (int turn = 0; turn < n; ++turn) {
        const int next = (turn + 1) % 2;
        if (turn + 1 < n) loaded[next] = async_work_group_copy(tiles[next], in + turn % 48, 16, 0);
        wait_group_events(1, &loaded[turn % 2]);
        sum += tiles[turn % 2][15 - get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    MINE[get_local_id(0)] = sum;
}

// More rows than the table has entries. Their ends are filled in meanwhile.
event_t load_rows(local int* tile, global const int* in, int rows, event_t event) {
    for (int row = 0; row < rows; ++row) event = async_work_group_copy(tile + 4 * row, in + min(row, 50), 3, event);
    return event;
}

void finish(event_t* event) { wait_group_events(1, event); }

kernel void through_helpers(global int* out, global const int* in, int n) {
    local int tile[64 * 4 + 1];
    event_t done = load_rows(tile, in, n, async_work_group_copy(tile + 256, in, 1, 0));
    for (int row = get_local_id(0); row < n; row += 16) tile[4 * row + 3] = -row;
    finish(&done);
    barrier(CLK_LOCAL_MEM_FENCE);
    MINE[get_local_id(0)] = tile[17 * get_local_id(0) + 1];
}

// The copies' elements lie between each other and the kernel's own stores, and their source is only read.
kernel void interleaved(global int* out, local int* scratch) {
    const int l = get_local_id(0);
    scratch[l] = l * l;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t stored[2] = {async_work_group_strided_copy(MINE, scratch, 10, 3, 0)};
    stored[1] = async_work_group_strided_copy(MINE + 1, scratch + 6, 10, 3, stored[0]);
    if (l < 10) MINE[3 * l + 2] = scratch[l];
    wait_group_events(2, stored);
}
