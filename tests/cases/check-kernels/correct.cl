// Correct kernels, which must give no finding and the very results that they give unchecked.

typedef struct __attribute__((packed)) {
    char tag;
    int4 lanes;
} Loose;

typedef struct {
    int count;
    int items[1];
} Growing;

typedef struct {
    const int fixed;
    union {
        int whole;
        uchar bytes[4];
    };
} Mixed;

typedef struct {
    global const int* in;
    local int* tile;
} Views;

constant int squares[] = {0, 1, 4, 9};
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int forward(global const int*, int);
int no_parameters(void) { return squares[get_local_id(0) & 3]; }
global const int* or_null(global const int* values, int wanted) {
    if (!wanted) return 0;
    return wanted > 1 ? values + 1 : values;
}
int first_or(global const int* values, int otherwise) { return values ? *values : otherwise; }
int forward(global const int values[], int index) { return index[values]; }
int through(const Views* views, int i) { return views->in[i & 3] + views->tile[15 - i]; }
int4 quad(global const int* values) { return vload4(0, values); }
int __attribute__((overloadable)) twice(global const int* value) { return 2 * *value; }
int __attribute__((overloadable)) twice(int value) { return 2 * value; }

kernel void pointers(global int* out, global const int* in, global int* other, global int* absent, int n) {
    local int tile[16];
    const int i = get_global_id(0);
    tile[i] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    const Views views = {in, tile};
    int sum = through(&views, i) + no_parameters() + forward(in + n, -1 - i) + twice(in) + twice(i);
    sum += first_or(or_null(in, i % 3), -1) + first_or(absent, 7) + first_or(0, 3);

    global const int *a = in, *b = other, *swap;
    for (int k = 0; k < i; ++k) swap = a, a = b, b = swap;
    sum += a[i] - *b;
    a = b + (a[0] & 3);
    sum += *(a = a + 1) + (sum++, b)[1] + sizeof(forward(in, 1000) + in[1000]);
    global const int* aligned = (global const int*)(((size_t)(in + 1) + 15) & ~(size_t)15);
    prefetch(in + n, 100);
    switch (i & 1) {
        global const int* skipped;
        case 0:
            skipped = aligned;
            sum += *skipped;
    }
    out[i] = sum + "text"[i & 3] + (&out[n] - out);
}

kernel void shapes(global int* out, global const int* in, global int* other) {
    local int grid[4][4];
    const int i = get_global_id(0);
    grid[0][i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    local int(*row)[4] = grid + 1;
    int sum = grid[i / 4][3 - i % 4] + row[-1][i & 3] + (*row)[1];
    sum += ((global const Loose*)in)[i & 7].lanes.y + ((global const Growing*)in)->items[i];
    const Mixed mixed = ((global const Mixed*)in)[i];
    sum += mixed.fixed + mixed.bytes[i & 3] + ((global const Mixed*)in)[i].whole;

    global int4* quads = (global int4*)other + i;
    (*quads).hi.x += 3;
    quads[0].wx = quads[0].yy;
    sum += ((long4)(quads[0].x)).y + (int)quad(in).w + --other[4 * i + 2] + other[4 * i + 3]++;
    const int4 turned = (int4)quad(in + i).wzyx;
    sum += turned.x + as_uchar(((global const char*)in)[4 * i]) + max(((global const uchar*)in)[i], (uchar)9);
    int steps[3] = {in[0], in[1], [2] = in[2]}, k = 0;
    steps[k++] += 5;
    out[i] = sum + steps[i % 3] + k + other[4 * i + 3];
}

static void put(local int* cells, int value) {
    cells[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
}

static __attribute__((noinline)) int get(local int* cells, int index) { return cells[index]; }

// A compiler may specialise a static helper on the one local array that it ever gets.
kernel void specialised(global int* out) {
    local int cells[16];
    const int i = get_global_id(0);
    put(cells, i);
    const int mirrored = cells[15 - i] + get(cells, i) * 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    put(cells, mirrored * 2);
    out[i] = cells[i / 2];
}

#pragma pack(push, 1)
typedef struct {
    char tag;
    int value;
} Packed;
#pragma pack(pop)

kernel void splats_and_pragmas(global int* out, global const int* in) {
#pragma OPENCL FP_CONTRACT OFF
    const int i = get_global_id(0);
    global int4* quads = (global int4*)out;
    vstore4((int4)(1), i, out);
    const int4 ones = quads[i];
    quads[i] = (int4)(')');
    quads[i] += ones * (int4)(in[i]);
    quads[i] = quads[i] * ones * (int4)(((global const Packed*)in)[i + 35].value & 255);
}

// The last bit shows whether the product was fused with the sum.
kernel void rounding(global int* out, global const int* in) {
    const int i = get_global_id(0);
    global float* totals = (global float*)out;
    const float factor = in[i] / 7.0f;
    totals[i] = -factor * factor * 0.9999f;
    totals[i] += factor * factor;
    totals[16 + i] = vload_half(2 * i, (global const half*)in) + fract(factor, totals + 32 + i);
}

kernel void images(global int* out, read_only image2d_t picture) {
    const int i = get_global_id(0);
    vstore4(read_imagei(picture, nearest, (int2)(i % 4, i / 4)), i, out);
}

// Conditionals must go the way that they go in the driver.
#define VERSION __OPENCL_VERSION__
#define TURNS 4
#ifndef M_PI_F
#define M_PI_F 3.0f
#endif

kernel void macros(global int* out) {
    if (get_global_id(0) != 0) return;
#if VERSION >= 120 && INT_MAX > 65535 && defined(FLT_MAX)
    out[0] = 1000 * M_PI_F;
#endif
#ifdef cl_khr_fp64
#if DBL_MANT_DIG == 53
    out[1] = __OPENCL_C_VERSION__ + __LINE__;
#endif
#endif
#if defined(__NV_CL_C_VERSION) || defined(__x86_64__) || defined(cl_khr_no_such_thing)
    out[2] = __ENDIAN_LITTLE__ + CHAR_BIT;
#endif
#pragma unroll TURNS
    for (int k = 0; k < TURNS; ++k) out[8 + k] = -  -k + isnan(NAN);
#undef MAXFLOAT
    const int MAXFLOAT = 5;
    out[3] = MAXFLOAT;
}
