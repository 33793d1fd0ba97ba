// Correct; with -DFAULTY, marked as faults.cl is. `in` holds 100 to 163. There are two groups of 16.

#ifdef FAULTY
#define KEY 7
#define EMPTY 0
typedef uint Index;
#else
#define KEY 150
#define EMPTY 8
typedef int Index;
#endif

int element(global const int* values, ulong index) {
    return values[index];  //! out-of-bounds * the loop at line 36 went on and on
}

global const int* find(global const int* values, int key) {
    for (;;) {
        if (*values == key) return values;  //! out-of-bounds * the loop at line 18 went on and on
        ++values;
    }
}

kernel void alone(global int* out, global const int* in, int n) {
    int own[8] = {0};
    uint a = 0, b = 0, c = 0, d = 0, e = 0;
    while (in[a] != KEY) ++a;  //! out-of-bounds * work-item (0, 0, 0) read element 64 of 'in' (argument 1, 64 int); the loop at line 27 went on and on like that, so it was ended
    do {
        if (++b & 1) continue;
    } while (vload2(0, in + b).y != KEY);  //! out-of-bounds * the loop at line 28 went on and on
again:
    if (in[c++] != KEY) goto again;  //! out-of-bounds * the loop at line 32 went on and on
    for (Index i = n / 8 - 1; i >= 0; --i) own[i] = i;  //! out-of-bounds * of 'own' (private, 8 int); the loop at line 33
    __attribute__((opencl_unroll_hint(2)))
    for (size_t i = 0; i < (size_t)EMPTY - 1; ++i) d += in[i];  //! out-of-bounds * the loop at line 35 went on and on
    for (; ; ++e) if (element(in, e) == KEY) break;
    for (uint row = 0; row != n + KEY % 2; row += 2)
        for (int column = 0; column < 2; ++column) e += in[row + column];  //! out-of-bounds * the loop at line 37 went on and on
    out[get_global_id(0)] = a + b + c + d + e + own[3] + (find(in, KEY) != 0);
}

kernel void together(global int* out, global const int* in) {
    local int found;
    const int item = get_local_id(0);
    uint start = 0;
    if (item == 0) found = 0;
    for (;; start += 4) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item >= 12 && in[start + item - 12] == KEY) found = 1;  //! out-of-bounds * the loop at line 47 went on and on
        barrier(CLK_LOCAL_MEM_FENCE);
        if (found) break;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = start;
}

// These end by themselves, after all their turns.
kernel void bounded(global int* out, global const int* in, int n) {
    local uint shared[16];
    const int item = get_local_id(0);
    uint sum = 0, turn = 0;
    for (int i = 0; i < (get_global_id(0) == 0 ? 20000 * n : 0); ++i) {
        sum += in[EMPTY ? 0 : -1];  //! out-of-bounds 1280000 read element -1 of 'in'
        for (uint k = 0; in[k] != 101; ++k) ++sum;
    }
    for (uint i = 0; i != 20 * n; i += 2) sum += in[EMPTY ? 0 : n + i];  //! out-of-bounds 20480 read element 64 of 'in'
    while (turn++ != 3 * n) {
        shared[item] = sum + in[EMPTY ? 0 : item - 1];  //! out-of-bounds 384 read element -1 of 'in'
        barrier(CLK_LOCAL_MEM_FENCE);
        sum = shared[15 - item] + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
