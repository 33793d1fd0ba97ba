// NaNs and infinities that are made and stored. For 16 work-items; number 3 is mostly the one at fault. Zeros
// come from `n`, which is 64, so that no compiler can foresee them.

#define ZERO_AT_3 ((float)((int)get_global_id(0) + n - 67))

kernel void makers(global float* out, global float4* other, int n) {
    const int i = get_global_id(0);
    const float x = ZERO_AT_3, y = n - 64, huge = i == 3 ? n * 4e36f : 1;
    out[i] = y / x;                                      //! nan 1 work-item (3, 0, 0) made a NaN with 0 / 0, and stored what came of it at line 9
    out[i] = 1 + 2 / x;                                  //! nan 1 made an infinity with 2 / 0
    out[i] = huge * huge + 1;                            //! nan 1 made an infinity with 2.56e+38 * 2.56e+38
    out[i] = huge;
    out[i] += huge;                                      //! nan 1 made an infinity with 2.56e+38 + 2.56e+38
    out[i] = 2 * sqrt(x);                                //! nan 3 work-item (0, 0, 0) made a NaN with sqrt(-3)
    out[i] = log(fabs(x));                               //! nan 1 made an infinity with log(0)
    out[i] = ldexp(huge, 4);                             //! nan 1 ldexp(2.56e+38, 4)
    out[i] = fma(huge, 2, x);                            //! nan 1 fma(2.56e+38, 2, 0)
    out[i] = dot((float2)(1, huge), (float2)(-2, 4));    //! nan 1 dot() of vectors whose largest lanes are 2.56e+38 and 4
    other[i] = (float4)(1, 2, 3, 4) / (float4)(1, 1, x, 1);  //! nan 1 3 / 0 in lane 2 of its float4
    vstore3(rsqrt((float3)(1, x * x, 1)), i, out);       //! nan 1 rsqrt(0) in lane 1 of its float3
    vstore_half(65505.0f + i, i, (global half*)out);        //! nan 1 made an infinity by converting 65520 to half
    out[i] = as_float(n << 23 | 0x7f800000) * fabs(x);   //! nan 1 made a NaN with inf * 0
}

typedef struct {
    int count;
    float sums[2];
} Sums;

float mean(float sum, float count) {
    return sum / count;                                  //! nan 1 1 / 0, and stored what came of it at line 56
}

void add_to(float* total, float part) {
    *total += part;
}

void put(global float* place, float value) {
    *place = value;
}

Sums sums_of(float first) {
    const Sums sums = {1, {0, first}};
    return sums;
}

// Only the line that made a value is found, and not one that discards its own.
kernel void flows(global float* out, global Sums* other, local float* scratch, int n) {
    const int i = get_global_id(0);
    const float x = ZERO_AT_3;
    const float discarded = 5 / x;
    const float scale = mean(1, x);
    const float also_discarded = 6 / x;
    float result = scale * 2 + fmin(discarded, 1);
    result -= scale + (isinf(also_discarded) ? 0 : also_discarded);
    out[i] = i < n ? -result : 0;

    float total = 0, few[4] = {0};
    add_to(&total, 2 / x);                               //! nan 1 2 / 0
    few[i & 3] = total;
    put(out + i, few[3]);
    other[i] = sums_of(3 / x);                           //! nan 1 3 / 0

    scratch[i] = 4 / x;                                  //! nan * work-item (3, 0, 0) made an infinity with 4 / 0, and work-item (0, 0, 0) stored what came of one at line 70
    for (int step = 8; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < step) scratch[i] += scratch[i + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 0) out[0] = scratch[0];

    union { float real; uint bits; } next = {7 / x};     //! nan 1 7 / 0
    atomic_cmpxchg((global uint*)out + 32 + i, 32 + i, next.bits);
}
