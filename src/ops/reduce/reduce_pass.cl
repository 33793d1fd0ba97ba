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
} Pass;

/// Where the values come from. Each is passed as a constant, so that no loop has to ask.
#define FROM_EXPRESSION 0
#define FROM_STAND_IN 1
#define FROM_PARTIALS 2

#define SOURCE_PARAMETERS const Pass *pass, global const State *partials INPUT_PARAMETERS
#define SOURCE_NAMES pass, partials INPUT_NAMES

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

/// Merges element `at`, which lies in `row`, and for a block those that follow it in its lane.
INLINE void take(State* state, bool is_block, size_t at, ulong row, int source, SOURCE_PARAMETERS) {
    const size_t stride = pass->lanes * pass->inner;
    const long position = pass->first_position + row;
    if (source == FROM_PARTIALS) {
#pragma unroll
        for (int k = 0; k < BLOCK; ++k) {
            if (k == 0 || is_block)
                merge(state, partials[at + k * stride].value, partials[at + k * stride].extra);
        }
    } else if (is_block) {
        VALUE values[BLOCK];
#pragma unroll
        for (int k = 0; k < BLOCK; ++k) values[k] = value_at(at + k * stride, source, SOURCE_NAMES);
        merge_block(state, values, position, pass->lanes);
    } else {
        merge(state, value_at(at, source, SOURCE_NAMES), HAS_POSITION ? position : 0);
    }
}

INLINE void walk_from(State* state, size_t at, ulong row, ulong end, int source, SOURCE_PARAMETERS) {
    const uint lanes = pass->lanes;
    const size_t stride = lanes * pass->inner;
    for (; row + (BLOCK - 1) * lanes < end; row += BLOCK * lanes, at += BLOCK * stride)
        take(state, true, at, row, source, SOURCE_NAMES);
    for (; row < end; row += lanes, at += stride) take(state, false, at, row, source, SOURCE_NAMES);
}

/// Merges one lane of one column, from `row` to before `end`.
INLINE void walk(State* state, ulong slab, ulong column, ulong row, ulong end, SOURCE_PARAMETERS) {
    const size_t at = (slab * pass->length + row) * pass->inner + column;
    if (pass->source == FROM_EXPRESSION) {
        walk_from(state, at, row, end, FROM_EXPRESSION, SOURCE_NAMES);
    } else if (pass->source == FROM_STAND_IN) {
        walk_from(state, at, row, end, FROM_STAND_IN, SOURCE_NAMES);
    } else {
        walk_from(state, at, row, end, FROM_PARTIALS, SOURCE_NAMES);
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
