// Reduce, then scan, for CPUs: a work-item takes a tile, in vectors of 16.
//
// TILE  elements in a tile

// So many elements are added plainly, before their sum goes to a Total.
#define BLOCK (8 * LANES)

Sums load(global const INPUT* input, uint at, uint count) {
    return at + LANES <= count ? to_sums(vload16(0, input + at)) : load_guarded(input, at, count);
}

void store(Sums sums, global RESULT* output, uint at, uint count) {
    if (at + LANES <= count) {
        vstore16(to_results(sums), 0, output + at);
    } else {
        store_guarded(sums, output, at, count);
    }
}

SUM sum_of_lanes(Sums sums) {
    const JOIN(SUM, 8) eight = sums.lo + sums.hi;
    const JOIN(SUM, 4) four = eight.lo + eight.hi;
    return (four.x + four.z) + (four.y + four.w);
}

// Sklansky's scan, whose first two steps stay within 128 bits of floats.
Sums scan_lanes(Sums v) {
    const SUM o = 0;
    v += (Sums)(o, v.s0, o, v.s2, o, v.s4, o, v.s6, o, v.s8, o, v.sa, o, v.sc, o, v.se);
    v += (Sums)(o, o, v.s11, o, o, v.s55, o, o, v.s99, o, o, v.sdd);
    v += (Sums)(o, o, o, o, v.s3333, o, o, o, o, v.sbbbb);
    return v + (Sums)(o, o, o, o, o, o, o, o, v.s77777777);
}

kernel void sum_tiles(global const INPUT* input, ulong first, uint count, global SUM* tile_sums) {
    const uint tile = get_global_id(0);
    const uint end = min(count, (tile + 1) * TILE);
    input += first;
    Total total = to_total(0);
    for (uint block = tile * TILE; block < end; block += BLOCK) {
        Sums sums = 0;
        for (uint at = block; at < min(block + BLOCK, end); at += LANES) sums += load(input, at, end);
        total = add(total, to_total(sum_of_lanes(sums)));
    }
    tile_sums[tile] = rounded(total);
}

// Replaces each tile's sum with that of all before it.
kernel void scan_tile_sums(global SUM* tile_sums, uint tiles, global SUM* carries, uint round) {
    Total total = carried_into(round, carries);
    for (uint tile = 0; tile < tiles; ++tile) {
        const Total own = to_total(tile_sums[tile]);
        tile_sums[tile] = rounded(total);
        total = add(total, own);
    }
    carry_out_of(round, carries, total);
}

kernel void scan_tiles(global const INPUT* input, global RESULT* output, ulong first, uint count,
                       uint exclusive, global const SUM* tile_sums) {
    const uint tile = get_global_id(0);
    const uint end = min(count, (tile + 1) * TILE);
    input += first;
    output += first;
    Total total = to_total(tile_sums[tile]);
    for (uint block = tile * TILE; block < end; block += BLOCK) {
        SUM in_block = 0;
        for (uint at = block; at < min(block + BLOCK, end); at += LANES) {
            const Sums sums = scan_lanes(load(input, at, end));
            const Sums own = exclusive ? (Sums)((SUM)0, sums.s012, sums.s3456, sums.s789abcde) : sums;
            store(own + in_block + rounded(total), output, at, end);
            in_block += sums.sf;
        }
        total = add(total, to_total(in_block));
    }
}
