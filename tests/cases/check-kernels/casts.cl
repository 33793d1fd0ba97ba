// Correct; with -DFAULTY, marked as faults.cl is, whatever addresses the driver gives.

#ifdef FAULTY
#define ALIGNED
#define SECOND 1
typedef uchar Scratch;
#else
#define ALIGNED __attribute__((aligned(16)))
#define SECOND 2
typedef int4 Scratch;
#endif

constant int weights[8] ALIGNED = {1, 2, 3, 4, 5, 6, 7, 8};
constant int pairs[4] ALIGNED = {1, 2, 3, 4};

int last_of(local const int* four) {
    return ((local const int4*)four)->w;  //! misaligned 16 of 'tile'
}

kernel void casts(global int* out, global const int* in, local Scratch* scratch) {
    local int tile[64] ALIGNED;
    local int4 quads[16];
    local ushort halves[64] ALIGNED;
    int own[4] ALIGNED = {1, 2, 3, 4};
    const int i = get_global_id(0);
    ((local int4*)tile)[i] = ((global const int4*)in)[i];  //! misaligned 16 wrote elements 0 to 3 of 'tile' (local, 64 int)
    ((local int4*)(local void*)quads)[i] = i;
    ((local int*)scratch)[i] = i;                          //! misaligned 16 of 'scratch' (argument 2, local, 64 Scratch)
    vstorea_half4((float4)i, i, (local half*)halves);      //! misaligned 16 with vstorea_half4
    int sum = last_of(tile + 4 * i) + last_of((local int*)(quads + i)) + vload4(i, tile).x;
    sum += ((int2*)own)[i & 1].y;                          //! misaligned 16 of 'own' (private, 4 int)
    sum += ((constant int4*)weights)[i & 1].z;             //! misaligned 16 of 'weights' (constant, 8 int)

    // Wherever the array lies, one of these addresses suits by chance.
    sum += ((constant int2*)pairs)->x;                     //! misaligned 16 of 'pairs'
    sum += ((constant int2*)(pairs + SECOND))->x;          //! misaligned 16 of 'pairs'

    union { int4 whole; int parts[4]; } both = {(int4)i};
    const uchar4 bytes = (uchar4)(i);
    out[i] = sum + ((int2*)both.parts)[1].x + *(const int*)&bytes;
}

local int4* rounded_up(local int* room) { return (local int4*)(((size_t)room + 15) & ~(size_t)15); }

kernel void sees_to_it(global int* out, local void* scratch) {
    local int room[68];
    const int i = get_global_id(0);
    int own[4] = {i, 1, 2, 3};
    rounded_up(room)[i] = i;
    ((local int*)scratch)[i] = (size_t)own % 16 == 0 ? ((int4*)own)->x : own[0];
    out[i] = rounded_up(room)[i].y + ((local int*)scratch)[i];
}
