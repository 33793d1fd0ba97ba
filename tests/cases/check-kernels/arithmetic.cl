// For 16 work-items, with n = 64 and out[i] = i. Work-item 3 is mostly the one at fault.

#define BY_ZERO (get_global_id(0) - 3)
#define MEAN(sum, count) ((sum) / (count))

kernel void widths(global int* out, int n) {
    const int i = get_global_id(0);
    out[i] = (char)n / (char)BY_ZERO;                    //! arithmetic 1 work-item (3, 0, 0) computed 64 / 0
    out[i] += (ushort)n % (ushort)BY_ZERO;               //! arithmetic 1 64 % 0
    out[i] += (uint)n / (uint)BY_ZERO;                   //! arithmetic 1 / 0
    out[i] += n % ((long)BY_ZERO << 40);                 //! arithmetic 1 64 % 0
    out[i] += n / (i > 3);                               //! arithmetic 4 work-item (0, 0, 0)
    out[i] += n / (uchar)(n * 4);                        //! arithmetic 16 / 0
    out[i] += MEAN(n, i - 3);                            //! arithmetic 1 / 0
    if (i == 5) out[i] = n / 0;                          //! arithmetic 1 work-item (5, 0, 0)
}

int remainder_of(int a, int b) {
    return a % b;                                        //! arithmetic 1 64 % 0
}

kernel void updates(global int* out, local int* scratch, int n) {
    const int i = get_global_id(0);
    int own = remainder_of(n, i - 3), few[2] = {n, n};
    own /= i - 3;                                        //! arithmetic 1 / 0
    few[i & 1] %= i - 3;                                 //! arithmetic 1 64 % 0
    out[i] /= (i - 3) * n;                               //! arithmetic 1 / 0
    out[i] += 2 * (n / (i - 3));                         //! arithmetic 1 / 0
    scratch[i] = own + few[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] += scratch[15 - i] / (i - 3);                 //! arithmetic 1 / 0
    out[n / (i - 3) & 0] += 0;                           //! arithmetic 1 / 0
}

kernel void lanes(global int4* out, int n) {
    const int i = get_global_id(0);
    out[i] /= (int4)(1, 2, i - 3, i - 3);                //! arithmetic 1 14 / 0 in lane 2 of its int4
    out[i].xyz += (int3)(n) % (int3)(1, 2, i - 3);       //! arithmetic 1 in lane 2 of its int3
    uchar16 wide = 1;
    wide.sf = i - 3;
    out[i].x += ((uchar16)(n) / wide).s0;                //! arithmetic 1 in lane 15 of its uchar16
    out[i].y += (7UL / (ulong2)(1, i - 3)).x;            //! arithmetic 1 7 / 0 in lane 1 of its ulong2
    out[i].zw /= i - 3;                                  //! arithmetic 1 / 0 in lane 0 of its int2
    if (i == 0) out[i] = out[i] / (int4)(1, 2, 0, 4);    //! arithmetic 1 in lane 2 of its int4
}

kernel void overflows(global int* out, global long* other, int n) {
    const int i = get_global_id(0);
    const int most = INT_MAX - (i != 3), least = -most - 1;
    int own = most, few[2] = {least, least};
    out[i] = most + 1;                                   //! arithmetic 1 work-item (3, 0, 0) computed 2147483647 + 1, which overflows int
    out[i] = least - 1;                                  //! arithmetic 1 computed -2147483648 - 1
    out[i] = -least;                                     //! arithmetic 1 computed -(-2147483648)
    out[i] = least / (63 - n);                           //! arithmetic 1 computed -2147483648 / -1, which overflows
    out[i] = least % -1;                                 //! arithmetic 1 computed -2147483648 % -1
    out[i] = (i * 0x10000 * 0x1000 + 1) * 1;             //! arithmetic 8 work-item (8, 0, 0) computed 524288 * 4096
    out[i] = (ushort)(n * 1000) * (ushort)(i * 4000);    //! arithmetic 7 computed 64000 * 36000
    out[i] = own++;                                      //! arithmetic 1 computed 2147483647 + 1
    out[i] = --few[i & 1];                               //! arithmetic 1 computed -2147483648 - 1
    out[i] = most;
    out[i] += n / 64;                                    //! arithmetic 1 computed 2147483647 + 1
    out[i] *= 2;                                         //! arithmetic 16 computed 2147483647 * 2
    for (int k = most - 2; k > 0 && k <= most; ++k) {}   //! arithmetic 1 computed 2147483647 + 1
    other[i] = LONG_MAX - 14 + i;                        //! arithmetic 1 computed 9223372036854775793 + 15, which overflows long
    other[i] = ((long)i << 30) * (1L << 30);             //! arithmetic 8 computed 8589934592 * 1073741824
    other[i] = ((int4)(0, 1, most, 2) + 1).z;            //! arithmetic 1 2147483647 + 1 in lane 2 of its int4
    other[i] = ((long2)(1, 1L << 60) * i).y;             //! arithmetic 8 in lane 1 of its long2
    other[i] = ((char2)(1, -125 - i % 4) / (char)-1).y;  //! arithmetic 4 -128 / -1 in lane 1 of its char2
    out += i * 0x10000000 * 0;                           //! arithmetic 8 computed 8 * 268435456
    if (i == 5) out[i] = INT_MAX + 1;                    //! arithmetic 1 work-item (5, 0, 0)
}

int truncated(float x) {
    return x;                                            //! arithmetic 1 converted inf, which no int holds
}

kernel void ranges(global int* out, int n) {
    const int i = get_global_id(0);
    const float x = i == 3 ? 0x1p31f : i;
    out[i] = mul24(0x7ffff1 + i, 1);                     //! arithmetic 1 multiplied 8388608 by 1 with mul24, which takes -8388608 to
    out[i] = mad24(1u, 0xfffff1u + i, UINT_MAX);         //! arithmetic 1 multiplied 1 by 16777216 with mad24, which takes 0 to
    out[i] = mul24((int2)(1, -0x7ffff2 - i), (int2)n).y; //! arithmetic 1 -8388609 by 64 in lane 1 of its int2
    out[i] = (int)x;                                     //! arithmetic 1 work-item (3, 0, 0) converted 2147483648, which no int holds
    out[i] = x;                                          //! arithmetic 1 no int
    out[i] = 0;
    out[i] += x;                                         //! arithmetic 1 no int
    out[i] = (uint)(14.0f - i);                          //! arithmetic 1 converted -1, which no uint holds
    out[i] = (char)(-114.5f - i);                        //! arithmetic 1 converted -129.5, which no char holds
    out[i] = (long)(i == 3 ? NAN : 0);                   //! arithmetic 1 converted NaN, which no long holds
    out[i] = truncated(1.0f / (i - 3));
    out[i] = convert_uchar4((float4)(0, 241 + i, 0, 0)).y;  //! arithmetic 1 converted 256 in lane 1 of its uchar4
    out[i] = convert_uchar_rte(240.5f + i);              //! arithmetic 1 converted 255.5
    out[i] = convert_ushort_rtn(14.5f - i);              //! arithmetic 1 converted -0.5
}
