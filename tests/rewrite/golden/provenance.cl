// default
global int* past(global int* p, int n) {
    return p + n;
}

kernel void provenance(global int* a, global int* b, int n) {
    global int* p = n > 0 ? a : past(b, 1);
    p = (global int*)(((size_t)p + 15) & ~15L);
    global int* stored[1] = {b};
    *p = *stored[0];
}
