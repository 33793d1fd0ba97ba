// Kernels that `clarion profile --lines` has advice for. With -D MENDED=1 each has taken it, and gives the
// same.

#define TILE 32

void transpose_through(local float* tile, int pitch, global const float* in, global float* out) {
    const int x = get_local_id(0), y = get_local_id(1), n = get_global_size(0);
    tile[y * pitch + x] = in[get_global_id(1) * n + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(get_group_id(0) * TILE + y) * n + get_group_id(1) * TILE + x] = tile[x * pitch + y];
}

kernel void transpose(global const float* in, global float* out) {
#if MENDED
    local float tile[TILE * (TILE + 1)];
    transpose_through(tile, TILE + 1, in, out);
#else
    const int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    out[x * n + y] = in[y * n + x];
#endif
}

// The mended one is given the transposed array.
kernel void row_sums(global const float* in, global float* out, int columns) {
    const int row = get_global_id(0), rows = get_global_size(0);
    float sum = 0;
    for (int column = 0; column < columns; ++column)
        sum += in[MENDED ? column * rows + row : row * columns + column];
    out[row] = sum;
}

kernel void channels(global const float* in, global float* out) {
    const int pixel = get_global_id(0), channel = get_global_id(1);
    const int i = MENDED ? channel * get_global_size(0) + pixel : pixel * get_global_size(1) + channel;
    out[i] = 2 * in[i];
}

kernel void tiled_transpose(global const float* in, global float* out) {
    local float tile[TILE * (TILE + MENDED)];
    transpose_through(tile, TILE + MENDED, in, out);
}

// Each work-item of a group of 64 adds up a row of the tile.
kernel void tile_sums(global const float* in, global float* out) {
    local float tile[64][TILE + MENDED];
    const int item = get_local_id(0);
    for (int i = item; i < 64 * TILE; i += 64) tile[i / TILE][i % TILE] = in[get_group_id(0) * 64 * TILE + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int column = 0; column < TILE; ++column) sum = sum * 0.5f + tile[item][column];
    out[get_global_id(0)] = sum;
}

// In each run of 256 work-items, the mended numbering puts those with one remainder together.
int renumbered(int period) {
    const int i = get_global_id(0), run = 256 / period;
    return MENDED ? i / 256 * 256 + i % run * period + i % 256 / run : i;
}

kernel void two_paths(global const float* in, global float* out) {
    const int i = renumbered(2);
    float x = in[i];
    if (i % 2) {
        for (int k = 0; k < 500; ++k) x = fma(x, 0.5f, 1.0f) * x - x;
    } else {
        for (int k = 0; k < 500; ++k) x = fmin(fma(x, x, 0.25f), 2.0f);
    }
    out[i] = x;
}

kernel void uneven_loops(global const float* in, global float* out) {
    const int i = renumbered(8), turns = i % 8 == 0 ? 6000 : 20;
    float x = in[i];
    for (int k = 0; k < turns; ++k) x = fmin(fma(x, x, 0.25f), 2.0f);
    out[i] = x;
}
