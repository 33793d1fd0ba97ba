// Applies evaluate(i, x, ...), which the host writes in front of this file, to every element. The arrays may
// be a part of longer ones, from index `origin` on.
//
// RESULT             the output's element type
// AS_RESULT          converts the expression's value to it, where C does not
// HAS_HALVES         whether the output or an input holds halves, which come as their bits
// INPUT_PARAMETERS   ", global const float* x, float y"
// INPUTS_AT(i)       ", x[i], y"
// STAND_IN(i)        what the self-test works out in place of the expression
// GROUP_SIZE         work-items in a group
// ELEMENTS_PER_ITEM  more than one keeps enough loads in flight to fill a GPU's memory bus

#define SELF_TEST ULONG_MAX
#define VALUE_AT(i) AS_RESULT(evaluate(origin + i INPUTS_AT(i)))

#if HAS_HALVES
float from_half(ushort bits) {
    return vload_half(0, (const half*)&bits);
}

ushort to_half(float value) {
    ushort bits;
    vstore_half_rte(value, 0, (half*)&bits);
    return bits;
}
#endif

kernel void map(global RESULT* output, ulong count, ulong origin INPUT_PARAMETERS) {
    const size_t group_start = get_group_id(0) * (GROUP_SIZE * ELEMENTS_PER_ITEM);
    const size_t first = group_start + get_local_id(0);

    if (group_start + GROUP_SIZE * ELEMENTS_PER_ITEM > count) {
        for (size_t i = first; i < count; i += GROUP_SIZE) {
            output[i] = origin == SELF_TEST ? STAND_IN(i) : VALUE_AT(i);
        }
        return;
    }

    // The output may be an input, so a load written after a store would have to wait for it.
    RESULT results[ELEMENTS_PER_ITEM];
    if (origin == SELF_TEST) {
#pragma unroll
        for (int k = 0; k < ELEMENTS_PER_ITEM; ++k) results[k] = STAND_IN(first + k * GROUP_SIZE);
    } else {
#pragma unroll
        for (int k = 0; k < ELEMENTS_PER_ITEM; ++k) {
            const size_t i = first + k * GROUP_SIZE;
            results[k] = VALUE_AT(i);
        }
    }
#pragma unroll
    for (int k = 0; k < ELEMENTS_PER_ITEM; ++k) output[first + k * GROUP_SIZE] = results[k];
}
