// A pass shaped for GPUs: a work-item for each lane of each column of its group's tile. Neighbouring
// work-items read neighbouring elements.
//
// GROUP_SIZE  work-items in a group

kernel void reduce(OUTPUT_PARAMETERS, Pass plan, global const State* partials INPUT_PARAMETERS) {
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

    // The upper half of the lanes merges into the lower, until one is left.
    for (uint left = plan.lanes; left > 1; left = (left + 1) / 2) {
        const uint kept = (left + 1) / 2;
        if (lane >= kept && lane < left) {
            values[item] = state.value;
            extras[item] = state.extra;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint partner = item + kept * plan.columns;
        if (has_work && lane + kept < left) merge(&state, values[partner], extras[partner]);
    }
    if (has_work && lane == 0) store(&state, slab, tile.part, column, pass, OUTPUT_NAMES);
}
