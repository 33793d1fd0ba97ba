// What a reduction knows of the values that it has seen, and how two such states merge.
//
// OPERATION    SUM, MIN, MAX, ARGMIN or ARGMAX
// BLOCK        values that are loaded together, and then merged as one; a power of two
// VALUE        the type in which values are added or compared. A sum of integers is a ulong, which may wrap.
// IS_FLOATING  whether that is a float or a double
// NEUTRAL      the VALUE that changes no result
// RESULT       the output's element type
// AS_RESULT    converts a VALUE to it, where C does not

#define INLINE static inline __attribute__((always_inline))

#define SUM 0
#define MIN 1
#define MAX 2
#define ARGMIN 3
#define ARGMAX 4

#if OPERATION == ARGMIN || OPERATION == ARGMAX
#define HAS_POSITION 1
#define NEUTRAL_EXTRA (LONG_MAX / 2)  // Behind every position, with room for moved_on().
typedef long Extra;                   // The value's position along the axis.
#else
#define HAS_POSITION 0
#define NEUTRAL_EXTRA 0
typedef VALUE Extra;  // What a floating sum has rounded off; else not used.
#endif

typedef struct {
    VALUE value;
    Extra extra;
} State;

#if IS_FLOATING
#define IS_NAN(value) ((value) != (value))
#else
#define IS_NAN(value) 0
#endif

#if OPERATION == SUM

/// Knuth's two-sum, which needs each operation done as it is written. The self-test sees to that.
INLINE void merge(State* state, VALUE value, Extra extra) {
#pragma OPENCL FP_CONTRACT OFF
    const VALUE sum = state->value + value;
#if IS_FLOATING
    const VALUE taken = sum - state->value;
    const VALUE lost = (state->value - (sum - taken)) + (value - taken);
    // Beside an infinity that is NaN, which must not reach the result.
    state->extra += (IS_NAN(lost) ? 0 : lost) + extra;
#endif
    state->value = sum;
}

/// Adds in pairs, which rounds each value log2(BLOCK) times. The array is a queue: two leave, and their sum
/// joins.
INLINE void merge_block(State* state, VALUE* values, long position, uint step) {
#pragma unroll
    for (int k = 0; k < BLOCK - 1; ++k) values[k] = values[2 * k % BLOCK] + values[2 * k % BLOCK + 1];
    merge(state, values[BLOCK - 2], 0);
}

#else

/// A NaN beats every number.
INLINE bool beats(VALUE one, VALUE other) {
#if OPERATION == MIN || OPERATION == ARGMIN
    return !(one >= other) & !IS_NAN(other);
#else
    return !(one <= other) & !IS_NAN(other);
#endif
}

INLINE void merge(State* state, VALUE value, Extra position) {
    bool wins = beats(value, state->value);
#if HAS_POSITION
    wins |= !beats(state->value, value) & (position < state->extra);
    state->extra = wins ? position : state->extra;
#endif
    state->value = wins ? value : state->value;
}

INLINE void merge_block(State* state, VALUE* values, long position, uint step) {
    VALUE best = values[0];
    uint offset = 0;
#pragma unroll
    for (int k = 1; k < BLOCK; ++k) {
        const bool wins = beats(values[k], best);
        best = wins ? values[k] : best;
        offset = wins ? k * step : offset;
    }
    merge(state, best, position + offset);
}

#endif

/// Moves what a sum has rounded off back into it, as far as that fits, so that many more merges may follow.
INLINE void normalise(State* state) {
#if OPERATION == SUM && IS_FLOATING
    const VALUE lost = state->extra;
    state->extra = 0;
    merge(state, lost, 0);
#endif
}

/// The Extra of a state whose values lie `rows` further on than it says.
INLINE Extra moved_on(Extra extra, uint rows) {
    return HAS_POSITION ? extra + rows : extra;
}

/// Of a normalised state.
INLINE RESULT result_of(const State* state) {
#if HAS_POSITION
    return state->extra;
#else
    return AS_RESULT(state->value);
#endif
}
