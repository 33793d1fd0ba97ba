// Correct divisions, which have to give the same results under --numeric.

#define NONE 0
enum { ROWS = 12 / 4 };
constant int thirds[ROWS] = {3 / 3, 7 / 3, 9 % 4};

int next(int* counter) {
    return ++*counter;
}

kernel void constants(global int* out, int n) {
    const int i = get_global_id(0);
    const int half_of = 8 / 2, guarded = NONE ? 8 / NONE : 2;
    int own[half_of / guarded] = {[4 / 4] = n / half_of};
    switch (i) {
        case 6 / 2: out[i] = sizeof(n / 0); break;
        default: out[i] = own[1] + thirds[i % ROWS];
    }
}

kernel void operands_once(global int* out, int n) {
    const int i = get_global_id(0);
    int left = 100 * i, right = i, at = 0, few[2] = {n, n};
    const int quotient = left++ / ++right + n % next(&right);
    few[at++] /= right--;
    global int* own = out + i;
    *own++ %= right;
    own[-1] += quotient + 10 * left + 100 * right + 1000 * at + few[0] + few[1];
}

kernel void types(global int* out, int n) {
    const int i = get_global_id(0);
    char small = -100;
    small /= 256 - 250 * (i & 1);
    int scaled = n;
    scaled /= 0.5f * (i + 1);
    const volatile int negative = -1 - i;
    out[i] = small + scaled + -n / negative + -n % (uint)(i + 7) + (int)(LONG_MAX / ((long)n << 32)) +
             (i ? n / i : 0) + (i && n % i) + isinf(1.0f / i) + n / (i + 1) / (n / (i + 1));
}

kernel void vectors(global int4* out, int n) {
    const int i = get_global_id(0);
    out[i] = out[i] * n / (int4)(1, -2, i + 1, n) + out[i] % (i + 2);
    out[i].xyz /= (int3)(i + 1);
    out[i].xy += convert_int2((char2)(-n) % (char2)(i + 1, n));
    out[i].w += ((char2)(-n) / (char)(i + 1)).y + (as_uint(-n) / as_uint(i + 1) >> 20);
}
