// Six kernels as people write them, for timing with and without `clarion check`.

#define TILE 16
#define GROUP 256

kernel void saxpy(global const float* x, global const float* y, global float* out, float a) {
    const size_t i = get_global_id(0);
    out[i] = a * x[i] + y[i];
}

kernel void stencil(global const float* in, global float* out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int left = max(x - 1, 0), right = min(x + 1, width - 1);
    const int up = max(y - 1, 0), down = min(y + 1, height - 1);
    out[y * width + x] = 4 * in[y * width + x] - in[y * width + left] - in[y * width + right] -
                         in[up * width + x] - in[down * width + x];
}

kernel void matrix_product(global const float* a, global const float* b, global float* c, int n) {
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tile_a[y][x] = a[row * n + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k) sum += tile_a[y][k] * tile_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void reduction(global const float* in, global float* sums, local float* partial) {
    const int item = get_local_id(0);
    partial[item] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
        if (item < half_size) partial[item] += partial[item + half_size];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item == 0) sums[get_group_id(0)] = partial[0];
}

kernel void histogram(global const float* in, global uint* counts, int n) {
    local uint bins[GROUP];
    const int item = get_local_id(0);
    bins[item] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[(int)in[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&counts[item], bins[item]);
}

kernel void n_body(global const float4* bodies, global float4* forces, int n) {
    const float4 own = bodies[get_global_id(0)];
    float3 force = 0;
    for (int j = 0; j < n; ++j) {
        const float4 other = bodies[j];
        const float3 apart = other.xyz - own.xyz;
        const float closeness = rsqrt(dot(apart, apart) + 1);
        force += apart * (other.w * closeness * closeness * closeness);
    }
    forces[get_global_id(0)] = (float4)(force, 0);
}
