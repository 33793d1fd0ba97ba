// Reduce, then scan, for any GPU: no group waits for another, and the input is read twice.

GROUP_KERNEL void sum_tiles(global const INPUT* input, ulong first, uint count, global SUM* tile_sums) {
    local SUM room[2 * GROUP_SIZE];
    // Backwards, which leaves in the cache what scan_tiles() reads first.
    const uint tile = get_num_groups(0) - 1 - get_group_id(0);
    Sums vectors[VECTORS];
    load_tile(input + first, tile, count, vectors);
    SUM sums[VECTORS];
#pragma unroll
    for (uint v = 0; v < VECTORS; ++v) sums[v] = vectors[v].w;
    scan_private(sums);
    SUM whole;
    scan_group(sums[VECTORS - 1], room, &whole);
    if (get_local_id(0) == 0) tile_sums[tile] = whole;
}

// One group replaces each tile's sum with that of all before it.
GROUP_KERNEL void scan_tile_sums(global SUM* tile_sums, uint tiles, global SUM* carries, uint round) {
    local Total totals[GROUP_SIZE];
    const uint item = get_local_id(0);
    const uint share = (tiles + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint end = min(tiles, (item + 1) * share);
    Total total = to_total(0);
    for (uint tile = item * share; tile < end; ++tile) total = add(total, to_total(tile_sums[tile]));
    totals[item] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 1; step < GROUP_SIZE; step *= 2) {
        if (item >= step) total = add(totals[item - step], total);
        barrier(CLK_LOCAL_MEM_FENCE);
        totals[item] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    total = add(carried_into(round, carries), item > 0 ? totals[item - 1] : to_total(0));
    for (uint tile = item * share; tile < end; ++tile) {
        const Total own = to_total(tile_sums[tile]);
        tile_sums[tile] = rounded(total);
        total = add(total, own);
    }
    if (item == GROUP_SIZE - 1) carry_out_of(round, carries, total);
}

GROUP_KERNEL void scan_tiles(global const INPUT* input, global RESULT* output, ulong first, uint count,
                             uint exclusive, global const SUM* tile_sums) {
    local SUM before[VECTOR_SUMS];
    local SUM room[2 * GROUP_SIZE];
    const uint tile = get_group_id(0);
    const SUM before_tile = tile_sums[tile];
    Sums vectors[VECTORS];
    load_tile(input + first, tile, count, vectors);
    scan_vectors(vectors, before, room);
    barrier(CLK_LOCAL_MEM_FENCE);
    store_tile(output + first, tile, count, exclusive, vectors, before, before_tile);
}
