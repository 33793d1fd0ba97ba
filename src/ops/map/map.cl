// Applies evaluate(i, x, ...) to every element. The arrays may be a part of longer ones, from index `origin`
// on. The host writes that function and its macros in front: see ops/expression/source.hpp.
//
// GROUP_SIZE         work-items in a group
// ELEMENTS_PER_ITEM  more than one keeps enough loads in flight to fill a GPU's memory bus

#define SELF_TEST ULONG_MAX
#define VALUE_AT(i) AS_RESULT(evaluate(origin + i INPUTS_AT(i)))

kernel void map(global RESULT* output, ulong count, ulong origin INPUT_PARAMETERS) {
    const size_t group_start = get_group_id(0) * (GROUP_SIZE * ELEMENTS_PER_ITEM);
    const size_t first = group_start + get_local_id(0);

    if (group_start + GROUP_SIZE * ELEMENTS_PER_ITEM > count) {
        for (size_t i = first; i < count; i += GROUP_SIZE) {
            output[i] = origin == SELF_TEST ? (RESULT)STAND_IN(i) : VALUE_AT(i);
        }
        return;
    }

    // The output may be an input, so a load written after a store would have to wait for it.
    RESULT results[ELEMENTS_PER_ITEM];
    if (origin == SELF_TEST) {
#pragma unroll
        for (int k = 0; k < ELEMENTS_PER_ITEM; ++k) results[k] = (RESULT)STAND_IN(first + k * GROUP_SIZE);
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
