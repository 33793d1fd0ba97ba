// c = a b, for square matrices of SIZE rows. A group of GROUP_X by GROUP_Y work-items computes one tile of c,
// each of them WORK_X by WORK_Y of its elements, from strips of a and b that are DEPTH deep.

#define TILE_X (GROUP_X * WORK_X)
#define TILE_Y (GROUP_Y * WORK_Y)

kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1))) void product(global float* c,
                                                                               global const float* a,
                                                                               global const float* b) {
    local float a_strip[TILE_Y][DEPTH];
    local float b_strip[DEPTH][TILE_X];
    const int x = get_local_id(0), y = get_local_id(1);
    const int left = get_group_id(0) * TILE_X, top = get_group_id(1) * TILE_Y;
    float sums[WORK_Y][WORK_X] = {{0}};

    for (int start = 0; start < SIZE; start += DEPTH) {
        for (int row = y; row < TILE_Y; row += GROUP_Y)
            for (int k = x; k < DEPTH; k += GROUP_X) a_strip[row][k] = a[(top + row) * SIZE + start + k];
        for (int k = y; k < DEPTH; k += GROUP_Y)
            for (int i = 0; i < WORK_X; ++i)
                b_strip[k][x + i * GROUP_X] = b[(start + k) * SIZE + left + x + i * GROUP_X];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
        for (int k = 0; k < DEPTH; ++k)
            for (int j = 0; j < WORK_Y; ++j)
                for (int i = 0; i < WORK_X; ++i)
                    sums[j][i] += a_strip[y + j * GROUP_Y][k] * b_strip[k][x + i * GROUP_X];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int j = 0; j < WORK_Y; ++j)
        for (int i = 0; i < WORK_X; ++i)
            c[(top + y + j * GROUP_Y) * SIZE + left + x + i * GROUP_X] = sums[j][i];
}
