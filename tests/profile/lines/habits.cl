// Kernels for the advice and for sampling.

float churn(float x, float a) {
    for (int k = 0; k < 64; ++k) x = x * a + 1;
    return x;
}

kernel void alternating(global float* out, uint run) {
    const int i = get_global_id(0);
    if (i / run % 2) {
        out[i] = churn(i, 0.5f);
    } else {
        out[i] = churn(i, 0.25f);
    }
}

kernel void guarded_sum(global const float* in, global float* sums, local float* partial, int n) {
    const int item = get_local_id(0);
    partial[item] = get_global_id(0) < n ? in[get_global_id(0)] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int rest = get_local_size(0) / 2; rest > 0; rest /= 2) {
        if (item < rest) partial[item] += partial[item + rest];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item == 0) sums[get_group_id(0)] = partial[0];
}

kernel void long_loops(global const float* in, global float* out, int rows, int columns) {
    float sum = 0;
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < columns; ++column) sum += in[get_local_id(0) + 32 * column];
    out[get_global_id(0)] = sum;
}

// Each group waits for the one that started before it, so none can be left out of a rehearsal.
kernel void chain(volatile global uint* done, global uint* tickets) {
    if (get_local_id(0) != 0) return;
    const uint ticket = atomic_inc(tickets);
    while (ticket > 0 && atomic_or(&done[ticket - 1], 0) == 0) continue;
    atomic_xchg(&done[ticket], 1);
}

kernel void bump(global uint* data, uint stride) {
    ++data[get_global_id(0) * stride];
}

// Nearly all of the work is the first work-item's, which a pilot warp is unlikely to hold.
kernel void lopsided(global const float* in, global float* out, int count) {
    if (get_local_id(0) != 0) return;
    for (int i = 0; i < count; ++i) out[get_group_id(0)] += in[i];
}

typedef struct {
    global uint* target;
} Link;

kernel void follows(global Link* links) {
    if (links->target) ++*links->target;
}

kernel void first_group(global float* out) {
    out[get_global_id(0)] = 1;
    if (get_group_id(0) == 0)
        for (int i = 0; i < 5000; ++i) out[get_local_id(0)] += 1;
}

kernel void shrinking(global float* out, int done) {
    if (get_global_id(0) >= done && get_global_id(1) >= done)
        out[get_global_id(1) * 256 + get_global_id(0)] = 1;
}

kernel void product(global const float* a, global const float* b, global float* out, int n) {
    const int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
    out[y * n + x] = sum;
}
