// Its result depends on every turn, and no compiler finds it without the loop.
kernel void long_loop(uint turns, global uint* result) {
    uint hash = 1;
    for (uint turn = 0; turn < turns; ++turn) hash = hash * 31 + turn;
    *result = hash;
}
