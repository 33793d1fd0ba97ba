// Correct kernels that move unwritten private values about, or load unwritten bytes of `fresh` and `scratch`, and use
// none. There is one group of 16, and `n` is 64.

typedef struct {
    char is_hit;
    int distance;
    int3 normal;
} Hit;

typedef struct {
    int* values;
    int count;
} List;

Hit trace(int i) {
    Hit hit;
    hit.is_hit = i % 2;
    if (hit.is_hit) hit.distance = i;
    return hit;
}

Hit nearer(Hit one, Hit other) {
    return !other.is_hit || (one.is_hit && one.distance < other.distance) ? one : other;
}

void swap(int* one, int* other) {
    const int held = *one;
    *one = *other;
    *other = held;
}

void append(List* list, int value) {
    list->values[list->count++] = value;
}

int second_lane(int4 lanes) {
    return lanes.y;
}

kernel void copies(global int* out, int n) {
    const int i = get_global_id(0);
    const Hit hits[2] = {trace(i), trace(i / 2)};
    Hit best, copy;
    copy = best = nearer(hits[0], hits[1]);
    int sum = copy.is_hit ? copy.distance : 0;

    int last, absent, written = i;
    for (int k = 0; k < n; ++k) last = k % 7 == 3 ? k : last;
    sum += last;
    swap(&absent, &written);
    sum += absent;

    int window[3];
    for (int k = 0; k < 6; ++k) {
        window[0] = window[1];
        window[1] = window[2];
        window[2] = k * i;
        if (k >= 2) sum += window[0] + window[1] + window[2];
    }
    int loaded[4], doubled[4];
    for (int k = 0; k <= i % 4; ++k) loaded[k] = k;
    for (int k = 0; k < 4; ++k) doubled[k] = 2 * loaded[k];
    for (int k = 0; k <= i % 4; ++k) sum += doubled[k];

    int values[4];
    List list = {values, 0};
    append(&list, i);
    sum += values[0];
    Hit padded, bytewise;
    padded.is_hit = padded.distance = 1;
    padded.normal = 2;
    for (int k = 0; k < sizeof padded; ++k) ((char*)&bytewise)[k] = ((char*)&padded)[k];
    out[i] = sum + bytewise.normal.z;
}

kernel void lanes(global int* out, int n) {
    const int i = get_global_id(0);
    float4 point, masked;
    point.x = i;
    point.yz = 2;
    const float4 scaled = fmax(3 * point, 1);
    float sum = scaled.x + scaled.z + cross(point, scaled).x + dot(point.xyz, scaled.xyz);
    sum += shuffle(point, (uint2)(2, 0)).y + ((float8)(point, scaled)).s5 + second_lane(convert_int4(point));
    masked = (int4)(-1, 0, -1, 0) ? scaled : masked;
    masked = select(masked, point.xxxx, (uint4)(0, ~0u, 1, ~0u));
    sum += masked.x + masked.y + masked.z + masked.w;

    float cosine, whole[2], stored[4];
    int exponent;
    sum += sincos(0.0f, &cosine) + modf(1.5f, whole + 1) + frexp(4.0f, &exponent);
    vstore4(point, 0, stored);
    float3 three;
    three.x = three.y = three.z = cosine + whole[1] + exponent + stored[2] + vload4(0, stored).y;
    vstore3(convert_int3(three + sum), i, out);
}

kernel void unused_loads(global int* out, global int* fresh, local int* scratch) {
    local Hit hits[16];
    const int i = get_global_id(0);
    fresh[4 * i + 1] = i;
    hits[i].distance = i;
    (void)fresh[4 * i];
    scratch[i];
    const int never_read = scratch[i] + 1;
    int overwritten = fresh[4 * i];
    overwritten = i;
    const int4 whole = ((global int4*)fresh)[i];
    const int4 kept[2] = {whole, ~vload4(i, fresh)};
    const Hit hit = hits[i];
    out[i] = overwritten + kept[i % 2].y + second_lane(vload4(i, fresh)) + hit.distance;
}
