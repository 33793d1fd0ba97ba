// Makes the proxies of the samples' boxes, from the leaves of the tree up. Follows idw_chebyshev.cl.

// So many iterations are summed apart: in one long sum, hundreds of equal charges all round alike.
#define TURNS_PER_PART 32

// The next LANES sources, with no charge past the end of the run.
INLINE void load_sources(Places* places, Sums* charges, global const Source* sources, uint count) {
    EACH(axis, DIMENSIONS) {
        LaneArray high;
        LaneArray low;
        EACH(lane, LANES) {
            const Pair pair = sources[min((uint)lane, count - 1)].place[axis];
            high.each[lane] = pair.s0;
            low.each[lane] = pair.s1;
        }
        places->high[axis] = high.all;
        places->low[axis] = low.all;
    }
    EACH(sum, SUMS) {
        LaneArray charge;
        EACH(lane, LANES) charge.each[lane] = lane < count ? sources[lane].charges[sum] : 0;
        charges->of[sum] = charge.all;
    }
}

// What rounding leaves out of the totals stays in the parts.
INLINE void carry_charges(Sums* totals, Sums* parts) {
    EACH(node, ORDER) EACH(sum, SUMS) {
        const Lanes before = totals[node].of[sum];
        totals[node].of[sum] = before + parts[node].of[sum];
        parts[node].of[sum] -= totals[node].of[sum] - before;
    }
}

APART void charge_row(global const Block* own_block, uint row, global const SourceRun* restrict runs,
                      global const Pair* restrict coordinates, global Source* sources) {
    const Block block = *own_block;
    Sums totals[ORDER];
    Sums gathered[ORDER];
    EACH(node, ORDER) EACH(sum, SUMS) totals[node].of[sum] = gathered[node].of[sum] = 0;
    uint turns = 0;
    for (uint next = block.first_run; next < block.end_run; ++next) {
        const SourceRun run = runs[next];
        for (uint done = 0; done < run.count; done += LANES) {
            Places places;
            Sums charges;
            load_sources(&places, &charges, sources + run.first + done, run.count - done);
            Basis basis;
            find_basis(&basis, &block.box, &places);
            EACH(sum, SUMS) {
                const Lanes charge = charges.of[sum] * row_basis(&basis, row);
                EACH(node, ORDER) gathered[node].of[sum] += charge * basis.along[0][node];
            }
            if (++turns % TURNS_PER_PART == 0) carry_charges(totals, gathered);
        }
    }

    for (uint node = 0; node < ORDER; ++node) {
        const uint point = row * ORDER + node;
        global Source* proxy = sources + block.saves_to + point;
        EACH(pair, PAIRS) {
            proxy->place[pair] = pair_at(coordinates, &block.points, point, pair);
        }
        EACH(sum, SUMS) {
            const LaneArray parts = {totals[node].of[sum] + gathered[node].of[sum]};
            REAL total = 0;
            EACH(lane, LANES) total += parts.each[lane];
            proxy->charges[sum] = total;
        }
    }
}

// A work-item takes one row of a block's proxies, and shares each source's charges out among them.
kernel void idw_charges(global const REAL* restrict blocks, uint first_block, uint block_count,
                        global const uint* restrict runs, global const REAL* restrict coordinates,
                        global REAL* sources) {
    const uint index = get_global_id(0) / PROXY_ROWS;
    if (index >= block_count) return;
    charge_row((global const Block*)blocks + first_block + index, get_global_id(0) % PROXY_ROWS,
               (global const SourceRun*)runs, (global const Pair*)coordinates, (global Source*)sources);
}
