// `script` holds a number of steps, and then each. After every step the group tries every element.

typedef struct {
    int action;  // 0 loads the tile, 1 stores it, 2 waits.
    int event, in_tile, in_out, count, stride;
} Step;

kernel void scripted_copies(global int* out, global const int* script) {
    local int tile[64];
    event_t none = 0, events[3] = {none, none, none};
    for (int turn = 0; turn < script[0]; ++turn) {
        const Step s = ((global const Step*)(script + 1))[turn];
        event_t* event = events + s.event;
        if (s.action == 0) *event = async_work_group_strided_copy(tile + s.in_tile, out + s.in_out, s.count, s.stride, *event);
        if (s.action == 1) *event = async_work_group_strided_copy(out + s.in_out, tile + s.in_tile, s.count, s.stride, *event);
        if (s.action == 2) {
            wait_group_events(1, event);
            *event = none;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int i = get_local_id(0); i < 64; i += 16) {
            int value = tile[i];
            tile[i] = turn;
            value += out[i];
            out[i] = value;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}
