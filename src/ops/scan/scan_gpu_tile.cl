// How a group scans a tile on a GPU. Its work-items read and write vectors of 4 side by side, and hand the
// vectors' sums round through local memory, so that each has neighbouring ones to add.
//
// GROUP_SIZE  a power of two
// VECTORS     for each work-item; a power of two

#define TILE (GROUP_SIZE * VECTORS * LANES)
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

// A gap after every 32 keeps work-items that step through neighbouring sums in different banks.
#define PADDED(index) ((index) + (index) / 32)
#define VECTOR_SUMS PADDED(GROUP_SIZE* VECTORS)

// Where a work-item's vector `v` starts.
uint start_of(uint tile, uint v) {
    return tile * TILE + (v * GROUP_SIZE + (uint)get_local_id(0)) * LANES;
}

// Only a cast pointer gives a GPU wide accesses, and a slice or borrowed memory may not be aligned for one.
bool is_whole_and_aligned(uint tile, uint count, size_t address, size_t vector_size) {
    return (tile + 1) * TILE <= count && address % vector_size == 0;
}

// Gives each vector's running sums.
void load_tile(global const INPUT* input, uint tile, uint count, Sums* vectors) {
    if (is_whole_and_aligned(tile, count, (size_t)input, sizeof(Inputs))) {
#pragma unroll
        for (uint v = 0; v < VECTORS; ++v)
            vectors[v] = to_sums(*(global const Inputs*)(input + start_of(tile, v)));
    } else {
#pragma unroll
        for (uint v = 0; v < VECTORS; ++v) vectors[v] = load_guarded(input, start_of(tile, v), count);
    }
#pragma unroll
    for (uint v = 0; v < VECTORS; ++v) {
        vectors[v].odd += vectors[v].even;
        vectors[v].hi += vectors[v].y;
    }
}

void scan_private(SUM* sums) {
#pragma unroll
    for (uint step = 1; step < VECTORS; step *= 2) {
#pragma unroll
        for (uint v = 0; v < VECTORS; ++v) {
            if (v & step) sums[v] += sums[(v & ~(step - 1)) - 1];
        }
    }
}

// The sum of what the work-items before this one give, and in `whole` of what all give. `room` holds two sums
// for each work-item: Hillis and Steele's scan goes from one half to the other.
SUM scan_group(SUM own, local SUM* room, SUM* whole) {
    const uint item = get_local_id(0);
    uint side = 0;
    room[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint step = 1; step < GROUP_SIZE; step *= 2) {
        if (item >= step) own += room[side + item - step];
        side ^= GROUP_SIZE;
        room[side + item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    *whole = room[side + GROUP_SIZE - 1];
    return item > 0 ? room[side + item - 1] : 0;
}

// Gives the tile's sum. After the next barrier, `before` holds the sum of the tile up to each vector.
SUM scan_vectors(const Sums* vectors, local SUM* before, local SUM* room) {
    const uint item = get_local_id(0);
#pragma unroll
    for (uint v = 0; v < VECTORS; ++v) before[PADDED(v * GROUP_SIZE + item)] = vectors[v].w;
    barrier(CLK_LOCAL_MEM_FENCE);
    SUM sums[VECTORS];
#pragma unroll
    for (uint v = 0; v < VECTORS; ++v) sums[v] = before[PADDED(item * VECTORS + v)];
    scan_private(sums);
    SUM whole;
    const SUM start = scan_group(sums[VECTORS - 1], room, &whole);
    before[PADDED(item * VECTORS)] = start;
#pragma unroll
    for (uint v = 1; v < VECTORS; ++v) before[PADDED(item * VECTORS + v)] = start + sums[v - 1];
    return whole;
}

void store_tile(global RESULT* output, uint tile, uint count, uint exclusive, const Sums* vectors,
                local const SUM* before, SUM before_tile) {
    const bool is_wide = is_whole_and_aligned(tile, count, (size_t)output, sizeof(Results));
#pragma unroll
    for (uint v = 0; v < VECTORS; ++v) {
        const Sums own = exclusive ? (Sums)((SUM)0, vectors[v].xyz) : vectors[v];
        const Sums sums = own + before[PADDED(v * GROUP_SIZE + (uint)get_local_id(0))] + before_tile;
        if (is_wide) {
            *(global Results*)(output + start_of(tile, v)) = to_results(sums);
        } else {
            store_guarded(sums, output, start_of(tile, v), count);
        }
    }
}
