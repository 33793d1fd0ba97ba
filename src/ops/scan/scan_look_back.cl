// A scan in one pass, for devices on which a group that has started goes on while others wait for it.
//
// Each group posts its tile's sum on a board, and the last of a block of tiles posts the block's. A group
// then adds up the blocks before its own, and the tiles before it in its block. Unlike Merrill and Garland's
// decoupled look-back, which takes whatever sums happen to be ready, that is the same additions in every run.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// Half of the group reads the sums of tiles and half those of blocks, so a round has up to BLOCK blocks.
#define BLOCK (GROUP_SIZE / 2)

// The board starts as zeros. Its entry 0 counts the groups that have started.
#define BLOCK_ENTRY(block) (16 + (block))
#define TILE_ENTRY(tile) (16 + BLOCK + (tile))

// Each word of an entry has 32 bits of the sum under a flag of its own, so no fence is needed.
#define WORDS (sizeof(SUM) / 4)
#define POSTED (1UL << 32)

typedef union {
    SUM sum;
    uint words[WORDS];
} Entry;

void post(volatile global ulong* board, uint index, SUM sum) {
    const Entry entry = {sum};
#pragma unroll
    for (uint k = 0; k < WORDS; ++k) atom_xchg(board + index * WORDS + k, POSTED | entry.words[k]);
}

Total await(volatile global ulong* board, uint index) {
    Entry entry;
#pragma unroll
    for (uint k = 0; k < WORDS; ++k) {
        ulong word = board[index * WORDS + k];
        while (word < POSTED) word = board[index * WORDS + k];
        entry.words[k] = (uint)word;
    }
    return to_total(entry.sum);
}

// The sum of what all work-items give.
Total sum_group(Total own, local Total* totals) {
    const uint item = get_local_id(0);
    totals[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint step = GROUP_SIZE / 2; step > 0; step /= 2) {
        if (item < step) totals[item] = own = add(own, totals[item + step]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return totals[0];
}

GROUP_KERNEL void scan_in_one_pass(global const INPUT* input, global RESULT* output, ulong first, uint count,
                                   uint exclusive, volatile global ulong* board, global SUM* carries,
                                   uint round) {
    local uint ticket;
    local SUM before[VECTOR_SUMS];
    local SUM room[2 * GROUP_SIZE];
    local Total totals[GROUP_SIZE];
    const uint item = get_local_id(0);

    // Tiles go to groups in the order in which they start, so none waits for one that has not.
    if (item == 0) ticket = (uint)atom_inc(board);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint tile = ticket;
    const uint block = tile / BLOCK;
    const uint place = tile % BLOCK;

    Sums vectors[VECTORS];
    load_tile(input + first, tile, count, vectors);
    const SUM own = scan_vectors(vectors, before, room);
    if (item == 0) post(board, TILE_ENTRY(tile), own);

    // Before it waits for other blocks, which would make a chain of them.
    if (place == BLOCK - 1) {
        // No work-item may wait for one of its own group, which could be running in step with it.
        barrier(CLK_LOCAL_MEM_FENCE);
        const Total part = item < BLOCK ? await(board, TILE_ENTRY(block * BLOCK + item)) : to_total(0);
        const Total whole = sum_group(part, totals);
        if (item == 0) post(board, BLOCK_ENTRY(block), rounded(whole));
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    Total part = to_total(0);
    if (item < place || (item >= BLOCK && item - BLOCK < block))
        part = await(board, item < BLOCK ? TILE_ENTRY(block * BLOCK + item) : BLOCK_ENTRY(item - BLOCK));
    if (item == GROUP_SIZE - 1) part = carried_into(round, carries);
    const Total before_tile = sum_group(part, totals);
    if (item == 0 && tile == get_num_groups(0) - 1)
        carry_out_of(round, carries, add(before_tile, to_total(own)));
    store_tile(output + first, tile, count, exclusive, vectors, before, rounded(before_tile));
}
