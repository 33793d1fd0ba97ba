// The guard in put(), which is the unit's first, must stay in all kernels but the provable ones. A launch is one
// group of 16, and `out` and `in` have n = 256 elements.

#define KERNEL(name) kernel void name(global int* out, global const int* in, int n)

int work_group_reduce_add(int value);
int sub_group_reduce_add(int value);

void put(global int* out, int i) {
    out[i] = 7;
}

void put_if_inside(global int* out, int i, int n) {
    if (i >= 0 && i < n) put(out, i);
}

int twice(int x) {
    return 2 * x;
}

int own_number() {
    return get_local_id(0);
}

KERNEL(provable) {
    put_if_inside(out, get_global_id(0) + 250, n);
}

KERNEL(provable_with_bools) {
    bool found = (float)in[0];
    found |= in[1] > 0;
    put(out, found ? 200 : 0);
}

KERNEL(provable_after_uniform_branches) {
    for (int i = 0; i < twice(n); ++i) barrier(CLK_LOCAL_MEM_FENCE);
    switch (n) {
        case 256: barrier(CLK_LOCAL_MEM_FENCE);
    }
    put_if_inside(out, get_global_id(0) + 250, n);
}

// A compiler takes a square for positive, wherever it has been kept, though this one overflows.

#define SQUARE ((n + 364633) * (n + 364633))

KERNEL(square) {
    put_if_inside(out, SQUARE, n);
}

KERNEL(square_through_builtin) {
    put_if_inside(out, convert_int(SQUARE), n);
}

KERNEL(square_through_double) {
    put_if_inside(out, (int)(double)SQUARE, n);
}

KERNEL(square_in_vector) {
    const int2 pair = (int2)(SQUARE, 0);
    put_if_inside(out, pair.x, n);
}

KERNEL(square_in_array) {
    const int pair[2] = {SQUARE, 0};
    put_if_inside(out, pair[0], n);
}

KERNEL(square_in_global_memory) {
    out[5] = SQUARE;
    put_if_inside(out, out[5], n);
}

KERNEL(square_in_local_memory) {
    local int squares[16];
    squares[get_local_id(0)] = SQUARE;
    put_if_inside(out, squares[get_local_id(0)], n);
}

// A value may lie outside its type.

KERNEL(float_to_lane) {
    const uchar4 bytes = convert_uchar4((float4)(in[1], in[2], in[3], in[4]));
    put(out, bytes.x);
}

KERNEL(float_to_element) {
    const uchar bytes[2] = {(uchar)(float)in[1], 0};
    put(out, bytes[0]);
}

KERNEL(float_to_unsigned) {
    const uint i = (uint)(in[1] * -1.0f);
    if (i < n) put(out, i);
}

KERNEL(bool_in_buffer) {
    put(out, (*(global const bool*)in ? 1 : 0) * 200);
}

KERNEL(bool_written_as_byte) {
    bool flags[2];
    for (int i = 0; i < 2; ++i) ((uchar*)flags)[i] = 3;
    put(out, (flags[in[0] & 1] ? 1 : 0) * 200);
}

// PoCL drags the whole group along one path to a barrier or a collective function.

KERNEL(return_before_barrier) {
    const int i = get_global_id(0) + 250;
    if (i >= n) return;
    barrier(CLK_LOCAL_MEM_FENCE);
    put_if_inside(out, i, n);
}

KERNEL(branch_around_barrier) {
    const int i = get_global_id(0) + 250;
    if (i < n) {
        barrier(CLK_LOCAL_MEM_FENCE);
        put(out, min(i, n - 1));
    }
}

KERNEL(switch_around_barrier) {
    const int i = get_global_id(0) + 250;
    switch (i / n) {
        case 0: barrier(CLK_LOCAL_MEM_FENCE); put_if_inside(out, i, n);
    }
}

KERNEL(helper_with_varying_argument) {
    const int i = twice(get_local_id(0)) + 250;
    if (i >= n) return;
    barrier(CLK_LOCAL_MEM_FENCE);
    put_if_inside(out, i, n);
}

KERNEL(helper_with_varying_result) {
    const int i = own_number() + 250;
    if (i >= n) return;
    barrier(CLK_LOCAL_MEM_FENCE);
    put_if_inside(out, i, n);
}

KERNEL(branch_around_collective) {
    const int i = 265 - get_global_id(0);
    if (i < n) put(out, (work_group_reduce_add(i), i));
}

KERNEL(branch_around_sub_group_collective) {
    const int i = 265 - get_global_id(0);
    if (i < n) put(out, (sub_group_reduce_add(i), i));
}

KERNEL(return_before_collective) {
    const int i = 265 - get_global_id(0);
    if (i >= n) return;
    work_group_reduce_add(i);
    put(out, i);
}

// A variable may have changed since it was tested.

KERNEL(changed_in_the_same_declaration) {
    int i = get_local_id(0);
    const int is_inside = i < 200, moved = (i += 300);
    if (is_inside) put(out, i);
}
