// A comment with = gives a line's counts, worked out from the model: space, access, requests, sectors or
// passes, and the ideal. A line without one has none. Each kernel runs as one group of 64, so as two warps.

typedef struct {
    char tag;
    float x, y;
} Padded;

constant int table[64] = {1, 2, 3};

int fetch(global const int* from, int i) {
    return from[i];  //= global load 8 40 24
}

kernel void forms(global const int* in, global int* out, constant int* weights, local int* scratch) {
    const int i = get_local_id(0);
    local int tile[256];
    int sum = vload4(i, in).x;                                 //= global load 2 32 32
    sum += ((global const int4*)in)[i].y;                      //= global load 2 32 8
    const Padded whole = ((global const Padded*)in)[i];        //= global load 2 24 24
    sum += weights[3] + whole.tag;                             //= constant load 2 2 2
    sum += table[i];                                           //= constant load 2 * 8
    out[2 * i] += 1;                                           //= global load 2 16 8; global store 2 16 8
    atomic_inc(&out[128 + i / 8]);                             //= global atomic 2 2 2
    vstore2((int2)(sum), i, scratch);                          //= local store 2 4 4
    event_t copied = async_work_group_copy(tile, in, 256, 0);  //= global load 8 32 32; local store 8 8 8
    wait_group_events(1, &copied);
    sum += tile[4 * i];  //= local load 2 8 2
    sum += tile[i / 2];  //= local load 2 2 2

    // Each call is a request of its own, also where lanes take only one of two.
    sum += fetch(in, i) + fetch(in, 64 + i);
    sum += i % 2 ? fetch(in, i) : fetch(in, 2 * i);

    // The lanes meet again in each turn, though they have made different numbers of accesses.
    __attribute__((opencl_unroll_hint)) for (int turn = 0; turn < 4; ++turn) {
        if (turn != i % 4) continue;
        sum += in[i / 4];  //= global load 8 8 8
    }
    int step = 0;
    do {
        switch (i / 16) {
            case 0:
            case 1:
                sum += in[i];  //= global load 2 8 8
                break;
            case 2: ++sum;
            default: sum += in[0];  //= global load 2 2 2
        }
    } while (++step < 2);
    while (in[step] < 4) ++step;  //= global load 6 6 6
again:
    sum += in[step];  //= global load 6 6 6
    if (++step < 7) goto again;
    if (i >= 40) return;
    out[192 + i] = sum;  //= global store 2 5 5
}

// `again` is a part of `data`, 4,096 bytes in. A second run on the program's memory would show in its
// results.
kernel void in_place(global int* data, global int* again, global const int* host,
                     write_only image2d_t picture) {
    const int i = get_local_id(0);
    if (i == 0) printf("once\n");
    again[i] += host[i];  //= global load 4 16 16; global store 2 8 8
    barrier(CLK_GLOBAL_MEM_FENCE);
    const int twice = data[1024 + i] - 1024;  //= global load 2 8 8
    data[twice] += 1;                         //= global load 2 16 8; global store 2 16 8
    write_imageui(picture, (int2)(i, 0), (uint4)(twice));
}

kernel void barriers(global int* out, int rounds) {
    const int i = get_local_id(0);
    if (rounds == 0) return;
    for (int round = 0;; ++round) {
        if (round == rounds) break;
        if (round != 1) {
            barrier(CLK_GLOBAL_MEM_FENCE);
            if (i >= 8) out[i] = round;  //= global store 4 14 14
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (i % 2 == 0) continue;
        out[64 + i] = round;  //= global store 6 24 12
    }
}
