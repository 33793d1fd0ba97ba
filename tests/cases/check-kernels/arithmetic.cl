// For 16 work-items, with n = 64 and out[i] = i. Work-item 3 is the one that divides by zero.

#define BY_ZERO (get_global_id(0) - 3)
#define MEAN(sum, count) ((sum) / (count))

kernel void widths(global int* out, int n) {
    const int i = get_global_id(0);
    out[i] = (char)n / (char)BY_ZERO;                    //! arithmetic 1 work-item (3, 0, 0) used '/' with a divisor of 0
    out[i] += (ushort)n % (ushort)BY_ZERO;               //! arithmetic 1 used '%'
    out[i] += (uint)n / (uint)BY_ZERO;                   //! arithmetic 1 used '/'
    out[i] += n % ((long)BY_ZERO << 40);                 //! arithmetic 1 used '%'
    out[i] += n / (i > 3);                               //! arithmetic 4 work-item (0, 0, 0)
    out[i] += n / (uchar)(n * 4);                        //! arithmetic 16 used '/'
    out[i] += MEAN(n, i - 3);                            //! arithmetic 1 used '/'
    if (i == 5) out[i] = n / 0;                          //! arithmetic 1 work-item (5, 0, 0)
}

int remainder_of(int a, int b) {
    return a % b;                                        //! arithmetic 1 used '%'
}

kernel void updates(global int* out, local int* scratch, int n) {
    const int i = get_global_id(0);
    int own = remainder_of(n, i - 3), few[2] = {n, n};
    own /= i - 3;                                        //! arithmetic 1 used '/='
    few[i & 1] %= i - 3;                                 //! arithmetic 1 used '%='
    out[i] /= (i - 3) * n;                               //! arithmetic 1 used '/='
    out[i] += 2 * (n / (i - 3));                         //! arithmetic 1 used '/'
    scratch[i] = own + few[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] += scratch[15 - i] / (i - 3);                 //! arithmetic 1 used '/'
    out[n / (i - 3) & 0] += 0;                           //! arithmetic 1 used '/'
}

kernel void lanes(global int4* out, int n) {
    const int i = get_global_id(0);
    out[i] /= (int4)(1, 2, i - 3, i - 3);                //! arithmetic 1 in a lane of its int4
    out[i].xyz += (int3)(n) % (int3)(1, 2, i - 3);       //! arithmetic 1 in a lane of its int3
    uchar16 wide = 1;
    wide.sf = i - 3;
    out[i].x += ((uchar16)(n) / wide).s0;                //! arithmetic 1 uchar16
    out[i].y += (7UL / (ulong2)(1, i - 3)).x;            //! arithmetic 1 in a lane of its ulong2
    out[i].zw /= i - 3;                                  //! arithmetic 1 used '/=' with a divisor of 0
    if (i == 0) out[i] = out[i] / (int4)(1, 2, 0, 4);    //! arithmetic 1 in a lane of its int4
}
