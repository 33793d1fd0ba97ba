#include "walk.h"

uint peek(global const uchar* bytes, uint at) {
    return bytes[at];
}

// Strides, trip counts and branches all follow from the seed.
kernel void walk(global const uint* in, global uint* out, uint seed) {
    local uint words[2048];
    const uint rank = get_local_id(0) + get_local_size(0) * get_local_id(1);
    const uint item = get_group_id(0) * 1000 + rank, stride = draw(seed, 0, 0, 36);
    uint sum = 0;
    for (uint i = 0; i < draw(seed, item, 1, 6); ++i) {
        if (draw(seed, item, 10 + i, 3) == 0) continue;
        sum += vload3(0, in + rank * stride + i).x;
        for (uint j = 0; draw(seed, item, 100 + 10 * i + j, 3) != 0 && j < 5; ++j)
            words[j % 2 ? draw(seed, item, j, 2048) : rank * stride % 2048] = sum;
        sum += draw(seed, item, 20 + i, 2) ? peek((global const uchar*)in, rank * stride)
                                           : peek((global const uchar*)in, draw(seed, item, i, 500));
    }
    out[item] = sum;
}
