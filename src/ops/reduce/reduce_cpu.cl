// A pass shaped for CPUs: a work-item for a whole tile. The states of its lanes and columns lie side by side
// in arrays, as their elements do, so the compiler can vectorise the loops over them.
//
// MOST_STATES  lanes times columns, at most

typedef struct {
    VALUE values[MOST_STATES];
    Extra extras[MOST_STATES];
} States;

/// Merges an element or a block into each of the first `width` states. A position is that of lane 0 until
/// fold().
INLINE void take_across(States* all, size_t width, bool is_block, size_t at, ulong row, int source,
                        SOURCE_PARAMETERS) {
    for (size_t k = 0; k < width; ++k) {
        State state = {all->values[k], all->extras[k]};
        if (is_block) {
            take(&state, WHOLE_BLOCK, at + k, row, source, SOURCE_NAMES);
        } else {
            merge(&state, value_at(at + k, source, SOURCE_NAMES),
                  HAS_POSITION ? pass->first_position + row : 0);
        }
        all->values[k] = state.value;
        all->extras[k] = state.extra;
    }
}

INLINE void sweep(States* all, const Tile* tile, ulong slab, uint columns, int source, SOURCE_PARAMETERS) {
    const ulong lanes = pass->lanes;
    const size_t start = slab * pass->length * pass->inner + tile->first_column;
    ulong row = tile->begin;
    for (; row + BLOCK * lanes <= tile->end; row += BLOCK * lanes)
        take_across(all, lanes * columns, true, start + row * pass->inner, row, source, SOURCE_NAMES);
    for (; row < tile->end; row += lanes) {
        const size_t width = min(lanes, tile->end - row) * columns;
        take_across(all, width, false, start + row * pass->inner, row, source, SOURCE_NAMES);
    }
}

/// Merges the upper half of the lanes into the lower, until one is left.
INLINE void fold(States* all, uint lanes, uint columns) {
    for (uint left = lanes; left > 1; left = (left + 1) / 2) {
        const uint kept = (left + 1) / 2;
        const size_t upper = kept * columns;
        for (size_t k = 0; k < (left - kept) * columns; ++k) {
            State state = {all->values[k], all->extras[k]};
            merge(&state, all->values[upper + k], moved_on(all->extras[upper + k], kept));
            all->values[k] = state.value;
            all->extras[k] = state.extra;
        }
    }
}

INLINE void store_across(const States* all, const Tile* tile, ulong slab, uint columns, const Pass* pass,
                         OUTPUT_PARAMETERS) {
    for (size_t k = 0; k < columns; ++k) {
        State state = {all->values[k], all->extras[k]};
        store(&state, slab, tile->part, tile->first_column + k, pass, OUTPUT_NAMES);
    }
}

kernel void reduce(OUTPUT_PARAMETERS, Pass plan, global const State* partials,
                   global uint* tickets INPUT_PARAMETERS) {
    const Pass* pass = &plan;
    Tile tile;
    find_tile(&tile, pass);
    const uint columns = min((ulong)plan.columns, plan.inner - tile.first_column);
    const ulong end_slab = min(tile.first_slab + plan.slabs_per_group, plan.slabs);

    // With too few states for a vector, registers hold each in turn.
    if (plan.lanes == 1 && (plan.inner < 4 || plan.source == FROM_PARTIALS)) {
        for (ulong slab = tile.first_slab; slab < end_slab; ++slab) {
            for (ulong column = tile.first_column; column < tile.first_column + columns; ++column) {
                State state = {NEUTRAL, NEUTRAL_EXTRA};
                walk(&state, &tile, slab, column, 0, partials, SOURCE_NAMES);
                store(&state, slab, tile.part, column, pass, OUTPUT_NAMES);
            }
        }
        return;
    }

    States all;
    for (ulong slab = tile.first_slab; slab < end_slab; ++slab) {
        for (size_t k = 0; k < plan.lanes * columns; ++k) {
            all.values[k] = NEUTRAL;
            all.extras[k] = NEUTRAL_EXTRA;
        }
        if (plan.source == FROM_EXPRESSION) {
            sweep(&all, &tile, slab, columns, FROM_EXPRESSION, SOURCE_NAMES);
        } else {
            sweep(&all, &tile, slab, columns, FROM_STAND_IN, SOURCE_NAMES);
        }
        fold(&all, plan.lanes, columns);
        if (earlier || states) {
            store_across(&all, &tile, slab, columns, pass, OUTPUT_NAMES);
        } else {
            store_across(&all, &tile, slab, columns, pass, results, 0, 0);  // This one is vectorised.
        }
    }
}
