// Marked as faults.cl is. There are two groups of 16, and `n` is 64. Each group counts once.

kernel void early_return(global int* out, int n) {
    if (get_global_id(0) >= n - 44) return;
    barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 1 work-item (16, 0, 0) and work-item (20, 0, 0) of one group went different ways at line 4
    out[get_global_id(0)] = 1;
}

kernel void two_barriers(global int* out) {
    if (get_local_id(0) % 2)
        barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 2 at line 10
    else
        barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void uneven_loop(global int* out, int n) {
    for (int i = get_local_id(0); i < n + 3; i += 16) {
        barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 2 work-item (0, 0, 0) and work-item (3, 0, 0)
        out[get_global_id(0)] += i;
    }
}

kernel void bound_from_memory(global int* out, global const int* in) {
    int turns = 2;
    if (in[get_global_id(0)] == 105) turns = 3;
    while (turns-- > 0) barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 1 work-item (5, 0, 0)
}

kernel void leaves_the_loop(global int* out, int n) {
    for (int turn = 0; turn < n; ++turn) {
        barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 2 at line 32
        if (turn == 2 + get_local_id(0)) break;
    }
}

kernel void skips_a_turn(global int* out) {
    for (int turn = 0; turn < 4; ++turn) {
        if (turn == 3 && get_global_id(0) == 7) continue;
        barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 1 work-item (7, 0, 0)
    }
}

int shared_by(local int* scratch, int value) {
    if (value < 0) return 0;
    barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 1 at line 44 //! barrier-divergence 2 at line 55
    return value;
}

kernel void returns_from_a_helper(global int* out, local int* scratch) {
    const int kept = shared_by(scratch, 20 - (int)get_global_id(0));
    out[get_global_id(0)] = shared_by(scratch, kept);
}

kernel void short_circuit(global int* out, local int* scratch) {
    out[get_global_id(0)] = get_local_id(0) > 3 && shared_by(scratch, 1);
}

kernel void in_a_switch(global int* out) {
    switch (get_global_id(0) / 24) {
        case 0: barrier(CLK_LOCAL_MEM_FENCE); break;  //! barrier-divergence 1 work-item (24, 0, 0)
        default: out[get_global_id(0)] = 0;
    }
}

kernel void jumps_over(global int* out) {
    if (get_global_id(0) == 1) goto done;
    barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 1 at line 66
done:
    out[get_global_id(0)] = 1;
}

kernel void second_of_two_exits(global int* out, int n) {
    if (out[get_global_id(0)] < -n) return;
    else if (get_global_id(0) >= n - 44) return;
    barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 1 at line 74
}

kernel void leaves_by_the_first_of_two_returns(global int* out, int n) {
    if (get_global_id(0) == 5) {
        if (n > 0) return;
        out[0] = 1;
        return;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 1 at line 80
}

kernel void returns_while_others_go_on(global int* out, global const int* in, int n) {
    for (int turn = 0; turn < n; ++turn) {
        barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 1 at line 91
        if (in[get_global_id(0)] != 103) {
            if (turn == 0) return;
            break;
        }
    }
}

int own_number() {
    return get_local_id(0);
}

kernel void gets_its_number_from_a_helper(global int* out) {
    if (own_number() == 0) barrier(CLK_LOCAL_MEM_FENCE);  //! barrier-divergence 2 at line 102
}
