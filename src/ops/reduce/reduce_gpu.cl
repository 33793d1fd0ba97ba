// A pass shaped for GPUs: a work-item for each lane of each column of its group's tile. Neighbouring
// work-items read neighbouring elements.
//
// GROUP_SIZE   work-items in a group
// HAS_TICKETS  whether the last group to end may make the next pass, of one result. `tickets` asks for that.

/// Merges the upper half of the lanes into the lower, until one is left.
INLINE void fold(State* state, bool has_work, uint lane, const Pass* pass, local VALUE* values,
                 local Extra* extras) {
    const uint item = get_local_id(0);
    for (uint left = pass->lanes; left > 1; left = (left + 1) / 2) {
        const uint kept = (left + 1) / 2;
        if (lane >= kept && lane < left) {
            values[item] = state->value;
            extras[item] = state->extra;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint partner = item + kept * pass->columns;
        if (has_work && lane + kept < left) merge(state, values[partner], extras[partner]);
    }
}

#if HAS_TICKETS

/// NVIDIA's mem_fence() is membar.cta, which orders accesses only as its own group sees them.
INLINE void widen_fence(void) {
#ifdef __NV_CL_C_VERSION
    asm volatile("membar.gl;");
#endif
}

/// Publishes what this work-item has stored. The last to call it sees what all have, and leaves `tickets` at
/// 0 for the next launch.
INLINE bool takes_last_ticket(global uint* tickets) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    widen_fence();
    if (atomic_inc(tickets) != get_num_groups(0) - 1) return false;
    widen_fence();
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    *tickets = 0;
    return true;
}

#endif

kernel void reduce(OUTPUT_PARAMETERS, Pass plan, global State* partials,
                   global uint* tickets INPUT_PARAMETERS) {
    local VALUE values[GROUP_SIZE];
    local Extra extras[GROUP_SIZE];

    const Pass* pass = &plan;
    Tile tile;
    find_tile(&tile, pass);
    const uint item = get_local_id(0);
    const uint line = item / plan.columns;
    const uint own_slab = line / plan.lanes;
    const uint lane = line - own_slab * plan.lanes;
    const ulong slab = tile.first_slab + own_slab;
    const ulong column = tile.first_column + (item - line * plan.columns);
    const bool has_work = own_slab < plan.slabs_per_group && slab < plan.slabs && column < plan.inner;

    State state = {NEUTRAL, NEUTRAL_EXTRA};
    if (has_work) walk(&state, &tile, slab, column, lane, partials, SOURCE_NAMES);
    fold(&state, has_work, lane, pass, values, extras);

#if HAS_TICKETS
    local uint is_last;
    if (item == 0) {
        if (tickets) store(&state, 0, tile.part, 0, pass, 0, partials, 0);
        is_last = tickets && takes_last_ticket(tickets);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // The other groups have no lanes. PoCL miscompiles a return in front of the barriers.
    const Pass next = {.inner = 1, .parts = 1, .columns = 1, .lanes = is_last ? plan.next_lanes : 0};
    State whole = {NEUTRAL, NEUTRAL_EXTRA};
    if (item < next.lanes) walk_partials(&whole, item, (int)plan.parts - (int)item, &next, partials);
    fold(&whole, true, item, &next, values, extras);
    if (is_last && item == 0) store(&whole, 0, 0, 0, &next, OUTPUT_NAMES);
#endif
    if (has_work && lane == 0 && !tickets) store(&state, slab, tile.part, column, pass, OUTPUT_NAMES);
}
