// Marked as faults.cl is. There are two groups of 16. A race between two lines is marked on the later one.

kernel void in_local_memory(global int* out, local int* scratch) {
    local int tile[16], total, bins[4], flag;
    const int l = get_local_id(0);
    tile[l] = l;
    int sum = tile[15 - l];  //! data-race * with no barrier(CLK_LOCAL_MEM_FENCE) between them
    total = l;               //! data-race 30 element 0 of 'total' (local, 1 int)
    flag = 255;              //! same-value 30 of 'flag'
    if (l < 4) bins[l] = 0;
    atomic_inc(&bins[l / 4]);  //! data-race * with atomic_inc
    scratch[l] = l;
    barrier(CLK_GLOBAL_MEM_FENCE);
    sum += scratch[l ^ 1];  //! data-race 32 of 'scratch' (argument 1, local, 16 int)
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tile[0];
    if (l == 15) tile[0] = sum;  //! data-race * element 0 of 'tile'
    atomic_add(&total, 1);
    out[get_global_id(0)] = sum + total;  //! data-race * with atomic_add
}

kernel void in_global_memory(global int* out, global int* other, global const int* alias) {
    const int i = get_global_id(0), l = get_local_id(0);
    other[63]++;                     //! data-race 31+ element 63 of 'other'
    if (l == 0) other[62] = i;       //! data-race 1+ they are in different groups
    other[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = other[i ^ 1];          //! data-race 32 with no barrier(CLK_GLOBAL_MEM_FENCE) between them
    if (i == 0) other[40] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i == 31) sum += other[40];   //! data-race 1+ they are in different groups
    sum += alias[i + 1];
    out[i] = sum;                    //! data-race * line 32
}

typedef struct {
    short low, high;
} Pair;

void put(global uchar* bytes, int at) {
    bytes[at] = at + get_local_id(0);  //! data-race 16 of 'out'
}

kernel void shapes(global int* out, global int* other) {
    local Pair pairs[17];
    local float4 vectors[4];
    const int i = get_global_id(0), l = get_local_id(0);
    put((global uchar*)out, i / 2);
    vstore2((int2)(i, -i - 1), 0, other + i);  //! data-race * with vstore2
    pairs[l + 1].high = 1;
    pairs[l] = (Pair){2, 3};                   //! data-race * of 'pairs'
    if (l == 0) vectors[0].xy = 1;
    if (l == 1) vectors[0].yz = 2;             //! data-race 2 of 'vectors'
}

// Safe only while a warp moves as one.
kernel void in_lockstep(global int* out, volatile local int* scratch) {
    const int l = get_local_id(0);
    scratch[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 8; step > 0; step /= 2) {
        if (l < step) scratch[l] += scratch[l + step];  //! data-race * of 'scratch'
    }
}

kernel void copies(global int* out, global const int* in, local int* scratch) {
    local int tile[16];
    const int l = get_local_id(0);
    event_t done = async_work_group_copy(tile, in, 16, 0);
    scratch[l] = tile[l];  //! async-copy 32 of 'tile'
    done = async_work_group_copy(out + 16 * get_group_id(0), scratch, 16, done);  //! data-race * of 'scratch'
    wait_group_events(1, &done);
}

kernel void callee(local int* scratch) {
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[get_local_id(0)] = 1;
}

kernel void caller(global int* out, local int* scratch) {
    scratch[15 - get_local_id(0)] = 0;
    callee(scratch);
    out[get_global_id(0)] = scratch[0];  //! data-race * line 77
}

// Values are compared where the stores overlap, not as wholes.
kernel void overlapping_stores(global int* out, global int* other) {
    local Pair pair;
    local int4 lanes;
    const int i = get_global_id(0);
    if (i < 2) vstore4((int4)(10, 20, 30, 255), 0, out + 3 * i);              //! data-race 1 element 3 of 'out'
    vstore2((int2)(i, i + 1), 0, other + i);                                  //! same-value * of 'other'
    if (i < 2) vstore_half2((float2)(i, i + 1), 0, (global half*)out + 20 + i);  //! same-value 1 of 'out'
    pair = (Pair){1, 2};                                                      //! same-value 30+ of 'pair'
    if (i == 0) lanes.xz = (int2)(5, 6);
    if (i == 1) lanes.zw = (int2)(6, 7);                                      //! same-value 1 of 'lanes'
}

kernel void copies_what_one_filled(global int* out) {
    local int tile[16];
    for (int i = 0; i < 16 && get_local_id(0) == 0; ++i) tile[i] = i;
    event_t done = async_work_group_copy(out + 16 * get_group_id(0), tile, 16, 0);  //! data-race 32 of 'tile'
    wait_group_events(1, &done);
}
