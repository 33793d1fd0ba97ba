#include "lib/real.h"

kernel void scale(global real* out, global const real* in, float by) {
    const size_t i = get_global_id(0);
    out[i] = by * in[i] + BIAS;
}

typedef struct {
    int first;
    int step;
} Ramp;

kernel void total(global int2* sums, global const int* unused, local int* parts, Ramp ramp) {
    parts[get_local_id(0)] = ramp.first + ramp.step * (int)get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (size_t i = 0; i < get_local_size(0); ++i) sum += parts[i];
    if (get_local_id(0) == 0) sums[get_group_id(0)] = (int2)(sum, unused == 0);
}

#ifdef __IMAGE_SUPPORT__
kernel void shift(write_only image2d_t out, read_only image2d_t in, sampler_t sampler) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(out, at, read_imageui(in, sampler, at + (int2)(1, 0)));
}
#endif

// Each node is the address of the next, then a number.
kernel void follow(global ulong* head) {
    global ulong* last = head;
    for (; last[0] != 0; last = (global ulong*)last[0]) head[1] += ((global ulong*)last[0])[1];
    head[0] = (ulong)last;
}
