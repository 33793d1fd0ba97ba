// Correct arithmetic, which has to give the same results under --numeric.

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

kernel void limits(global int4* out, int n) {
    const int i = get_global_id(0);
    const int most = INT_MAX - 15 + i, least = -most - 1;
    uint wrapped = UINT_MAX;
    short narrow = SHRT_MAX;
    wrapped += i * 0x80000001u;
    narrow++;
    narrow += n;
    int count = most;
    const int before = count--, after = --count;
    out[i].x = (least + most) ^ (most << 7) ^ -most ^ least / -2 ^ wrapped ^ narrow ^ before ^ (after - i) * -1;
    out[i].y = mul24(0x7ffff0 + i, -0x800000) ^ mad24(0xfffff0u + i, 2u, UINT_MAX) ^ add_sat(most, n) ^
               ((long)most * most + LONG_MIN) % 1000 ^ (out + i - out);
    out[i].z = (int)(-0x1p31f + i) ^ (uint)(-0.9f + i) ^ (char)(-128.9f + i) ^ (uchar)(255.9f - i) ^
               convert_int_sat(0x1p40f * i) ^ convert_uchar_rte(255.4f - i) ^ (bool)(1e30f * i);
    out[i].w = i + i + i + i + i + i + i + i + i + i - n - n - n - n - n - n - n - n - n * (i - n * (i + n));
}

typedef struct {
    float weights[2];
    int count;
    float2 sum;
} Sample;

float or_zero(float x) {
    return isfinite(x) ? x : 0;
}

void halve(float* x) {
    *x /= 2;
}

// NaNs and infinities that are discarded, meant, or given.
kernel void harmless(global float* out, global float* other, local float* scratch) {
    const int i = get_global_id(0);
    const float nothing = i - i, given = other[i] = i & 1 ? NAN : -INFINITY;
    const float ratio = i / nothing;
    global float* own = out + 4 * i;
    own[0] = fmin(ratio, 1) + or_zero(ratio) + select(ratio, 0.0f, !isfinite(ratio)) + 1 / (1 + 1 / nothing);
    float best = INFINITY, made = sqrt(-1 - nothing), few[2] = {1, made};
    if (isnan(made)) made = NAN;
    halve(&best);
    const float2 pair = (float2)(i, 1) / nothing;
    const Sample sample = {{best, given * 2 + 1}, i, select(pair, (float2)(INFINITY), !isfinite(pair))};
    ((global Sample*)(other + 16))[i % 8] = sample;
    few[1] = nan(0u);
    other[i] = made + few[1] + 0.0f / 0.0f;
    other[i] = (isnan(pair) ? (float2)(NAN) : 1.0f).x;
    other[i] = isinf(ratio) ? INFINITY : 0;
    other[i] = exp(other[i]);
    scratch[i] = ratio;
    barrier(CLK_LOCAL_MEM_FENCE);
    own[1] = or_zero(scratch[15 - i]);
    vstore_half(65504.0f + i, 2, (global half*)(own + 2));
    vstore_half_rtz(1e9f * i, 3, (global half*)(own + 2));
}

// Each sum differs in its last bits unless it is fused just as before.
kernel void rounding(global float4* out, int n) {
    const int i = get_global_id(0);
    const float a = 1.1f + i / 7.0f, b = 0.7f + n, c = -(a * 64.7f) + 1e-4f;
    float sum = c, whole;
    sum += a * b;
    out[i] = (float4)(a * b + c, sum, (float)(a * b) + c, -(a * b) - c);
    out[i].x += (1 ? a * b : 0) + c;
    out[i].y -= a * 1e-6f;
    out[i].zw += ((float2)(a, b) * b + c) * 1e-6f;
    out[i].y += fract(a, &whole) * 1e-9;
    out[i].w += a * b + c + a * b + c + a * b + c + a * b + c + a * b + c + a * b + c + mad(a, b, c);
}
