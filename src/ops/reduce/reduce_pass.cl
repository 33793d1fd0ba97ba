// What the two shapes of kernel share. plan.hpp describes a pass and defines its terms.
//
// The host writes evaluate() and its macros in front: see ops/expression/source.hpp.

/// As in plan.hpp.
typedef struct {
    ulong slabs, length, inner;
    ulong part_length;
    long origin, first_position;
    uint parts, column_blocks;
    uint columns, lanes, slabs_per_group;
    uint source;
    uint next_lanes, padding;
} Pass;

/// Where the values come from. Each is passed as a constant, so that no loop has to ask.
#define FROM_EXPRESSION 0
#define FROM_STAND_IN 1
#define FROM_PARTIALS 2

#define SOURCE_PARAMETERS const Pass* pass INPUT_PARAMETERS
#define SOURCE_NAMES pass INPUT_NAMES

/// One group's share of a pass.
typedef struct {
    ulong first_slab, first_column;
    ulong begin, end;  // Its rows.
    uint part;
} Tile;

INLINE void find_tile(Tile* tile, const Pass* pass) {
    const uint group = get_group_id(0);
    const uint strip = group / pass->column_blocks;
    const uint slab_group = strip / pass->parts;
    tile->first_slab = (ulong)slab_group * pass->slabs_per_group;
    tile->first_column = (ulong)(group - strip * pass->column_blocks) * pass->columns;
    tile->part = strip - slab_group * pass->parts;
    tile->begin = tile->part * pass->part_length;
    tile->end = min(tile->begin + pass->part_length, pass->length);
}

INLINE VALUE value_at(size_t at, int source, SOURCE_PARAMETERS) {
    return source == FROM_STAND_IN ? (VALUE)STAND_IN(at) : (VALUE)evaluate(pass->origin + at INPUTS_AT(at));
}

#define WHOLE_BLOCK 0

/// Merges the block of one lane that starts with element `at`, in `row`, as far as it lies within `rows`
/// rows. A short block is padded, so that its loads too are all in flight at once.
INLINE void take(State* state, int rows, size_t at, ulong row, int source, SOURCE_PARAMETERS) {
    const size_t stride = pass->lanes * pass->inner;
    VALUE values[BLOCK];
#pragma unroll
    for (int k = 0; k < BLOCK; ++k) {
        const bool is_inside = rows == WHOLE_BLOCK || k * (int)pass->lanes < rows;
        values[k] = is_inside ? value_at(at + k * stride, source, SOURCE_NAMES) : (VALUE)(NEUTRAL);
    }
    merge_block(state, values, pass->first_position + row, pass->lanes);
}

INLINE void walk_values(State* state, size_t at, ulong row, int rows, int source, SOURCE_PARAMETERS) {
    const int step = BLOCK * pass->lanes;
    for (; rows > step - (int)pass->lanes; rows -= step, row += step, at += step * pass->inner)
        take(state, WHOLE_BLOCK, at, row, source, SOURCE_NAMES);
    if (rows > 0) take(state, rows, at, row, source, SOURCE_NAMES);
}

/// Four at a time: more would take registers, and so work-items, from the first pass.
INLINE void walk_partials(State* state, size_t at, int rows, const Pass* pass, global const State* partials) {
    const int lanes = pass->lanes;
    const size_t stride = lanes * pass->inner;
    for (; rows > 0; rows -= 4 * lanes, at += 4 * stride) {
        VALUE values[4];
        Extra extras[4];
#pragma unroll
        for (int k = 0; k < 4; ++k) {
            values[k] = k * lanes < rows ? partials[at + k * stride].value : (VALUE)(NEUTRAL);
            extras[k] = k * lanes < rows ? partials[at + k * stride].extra : NEUTRAL_EXTRA;
        }
#pragma unroll
        for (int k = 0; k < 4; ++k) merge(state, values[k], extras[k]);
    }
}

/// Merges one lane of one column of a tile.
INLINE void walk(State* state, const Tile* tile, ulong slab, ulong column, uint lane,
                 global const State* partials, SOURCE_PARAMETERS) {
    const ulong row = tile->begin + lane;
    const int rows = (int)(tile->end - tile->begin) - (int)lane;
    const size_t at = (slab * pass->length + row) * pass->inner + column;
    if (pass->source == FROM_EXPRESSION) {
        walk_values(state, at, row, rows, FROM_EXPRESSION, SOURCE_NAMES);
    } else if (pass->source == FROM_STAND_IN) {
        walk_values(state, at, row, rows, FROM_STAND_IN, SOURCE_NAMES);
    } else {
        walk_partials(state, at, rows, pass, partials);
    }
}

/// Any of these may be null. `earlier` holds the states of the rows before this pass's, and may be `states`.
#define OUTPUT_PARAMETERS global RESULT *results, global State *states, global const State *earlier
#define OUTPUT_NAMES results, states, earlier

INLINE void store(State* state, ulong slab, uint part, ulong column, const Pass* pass, OUTPUT_PARAMETERS) {
    const size_t at = (slab * pass->parts + part) * pass->inner + column;
    if (earlier) merge(state, earlier[at].value, earlier[at].extra);
    normalise(state);
    if (results) results[at] = result_of(state);
    if (states) {
        states[at].value = state->value;
        states[at].extra = state->extra;
    }
}
