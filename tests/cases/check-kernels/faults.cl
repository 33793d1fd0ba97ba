// Each faulty line ends with what must be reported of it: the kind, the count, and a part of the message.
// There are 16 work-items; buffers hold 64 ints and `scratch` 16.

kernel void spaces(global int* out, global const int* in, constant int* table, local int* scratch, int n) {
    local int tile[8];
    int window[4] = {0};
    const int i = get_global_id(0);
    int sum = in[i - 2];  //! out-of-bounds 2 work-item (0, 0, 0) read element -2 of 'in' (argument 1, 64 int)
    out[n + i - 10] = 1;  //! out-of-bounds 6 work-item (10, 0, 0) wrote element 64 of 'out' (argument 0, 64 int)
    sum += table[n * i];  //! out-of-bounds 15 work-item (1, 0, 0) read element 64 of 'table' (argument 2, 64 int)
    scratch[i + 1] = i;   //! out-of-bounds 1 wrote element 16 of 'scratch' (argument 3, local, 16 int)
    tile[i - 1] = i;      //! out-of-bounds 8 wrote element -1 of 'tile' (local, 8 int)
    window[i] += i;       //! out-of-bounds 12 wrote element 4 of 'window' (private, 4 int)
    sum += window[4];     //! out-of-bounds 16 read element 4 of 'window'
    out[i] = sum + window[i & 3];
}

constant int primes[3] = {2, 3, 5};

kernel void odd_buffers(global int* out, global int* absent, global int* part, global int* in, global int* other) {
    const int i = get_global_id(0);
    int sum = absent[i];       //! out-of-bounds 16 read element 0 of 'absent' (argument 1, a null buffer)
    sum += part[i - 1];        //! out-of-bounds 1 read element -1 of 'part' (argument 2, a sub-buffer of 1024 int)
    part[1009 + i]++;          //! out-of-bounds 1 wrote element 1024 of 'part'
    in[i] = 0;                 //! read-only-write 16 wrote element 0 of 'in' (argument 3, 64 int), which was created with
    sum += primes[i];          //! out-of-bounds 13 read element 3 of 'primes' (constant, 3 int)
    sum += "0123456789"[i];    //! out-of-bounds 5 read element 11 of '"0123456789"' (constant, 11 char)
    sum += out[other - out];   //! out-of-bounds 16 of 'out' (argument 0, 64 int)
    sum += other[1L << 40];    //! out-of-bounds 16 read element 1099511627776 of 'other'
    global int* nowhere = 0;
    if (i > 20) nowhere = out;
    sum += nowhere[2];         //! out-of-bounds 16 read address 0x8, through a pointer that is null
    out[i] = sum;
}

typedef struct {
    int id;
    int weights[3];
} Node;

kernel void forms(global int* out, global const int* in, global int* other, int n) {
    local int grid[4][4];
    const int i = get_global_id(0);
    global const Node* nodes = (global const Node*)in;
    int sum = *(in + n);                           //! out-of-bounds 16 read element 64 of 'in'
    sum += (nodes + i + 1)->id;                    //! out-of-bounds 1 work-item (15, 0, 0) read element 64 of 'in'
    sum += nodes[0].weights[i];                    //! out-of-bounds 13 read element 3 of 'nodes[0].weights' (global, 3 int)
    const Node copy = nodes[i + 2];                //! out-of-bounds 2 read elements 64 to 67 of 'in'
    sum += ((global const int3*)in)[i + 1].z;      //! out-of-bounds 1 read elements 64 to 67 of 'in'
    sum += ((global const int2*)in)[32].yy.x;      //! out-of-bounds 16 read elements 64 to 65 of 'in'
    sum += ((global const uchar*)in)[256 + i];     //! out-of-bounds 16 read element 64 of 'in'
    ((global int4*)other)[16].w = 1;               //! out-of-bounds 16 wrote elements 64 to 67 of 'other'
    sum += (i & 1 ? in : other)[n];                //! out-of-bounds 16 work-item (0, 0, 0) read element 64 of 'other'
    sum += *(global const int*)((size_t)in - 4);   //! out-of-bounds 16 read element -1 of 'in' (argument 1, 64 int)
    grid[i / 8][i % 8] = i;                        //! out-of-bounds 8 wrote element 4 of 'grid[i / 8]' (local, 4 int)
    sum += grid[0][i + 1] * 0;                     //! out-of-bounds 1 read element 16 of 'grid' (local, 16 int)
    int4 lanes = 1;
    sum += ((int*)&lanes)[i];                      //! out-of-bounds 12 of 'lanes' (private, 1 int4)
    const size_t address = (size_t)in;
    sum += ((global const int*)address)[-1];       //! out-of-bounds 16 the nearest object to a pointer of unknown origin
    global const int* walker = in;
    for (int k = 0; k <= n; ++k) sum += *walker++; //! out-of-bounds 16 read element 64 of 'in'
    walker = other + walker[-2] - 163;
    sum += walker[-1];                             //! out-of-bounds 16 read element -1 of 'other'
    out[i] = sum + copy.id;
}

#define AT(buffer, index) buffer[index]
#define BEFORE_IN in[-1]

int element(global const int* values, int index) {
    return values[index];  //! out-of-bounds 3 read element 64 of 'in'
}

global int* second_half(global int* values) { return values + 32; }

void clear(int* values, int count) {
    for (int k = 0; k < count; ++k) values[k] = 0;  //! out-of-bounds 16 wrote element 3 of 'few' (private, 3 int)
}

kernel void callee(global int* other) {
    if (get_global_id(0) == 0) other[-33 + (other[0] == 200 ? 33 : 0)] = 1;  //! out-of-bounds 1 wrote element -1 of 'other'
}

kernel void calls(global int* out, global const int* in, global int* other) {
    const int i = get_global_id(0);
    int few[3];
    clear(few, 4);
    int sum = few[0] + element(in + 51, i);
    second_half(other)[32] = 0;  //! out-of-bounds 16 wrote element 64 of 'other'
    sum += AT(in, 64);           //! out-of-bounds 16 read element 64 of 'in'
    sum += BEFORE_IN;            //! out-of-bounds 16 read element -1 of 'in'
    callee(other + 32);
    out[i] = sum;
}

kernel void builtins(global int* out, global int* in, global int* other, local int* scratch) {
    const int i = get_global_id(0);
    global const half* halves = (global const half*)in;
    int sum = vload4(i, in + 1).x;                     //! out-of-bounds 1 read elements 61 to 64 of 'in' (argument 1, 64 int) with vload4
    sum += vload3(i + 6, in).x;                        //! out-of-bounds 1 read elements 63 to 65 of 'in'
    vstore2((int2)0, 32, other);                       //! out-of-bounds 16 wrote elements 64 to 65 of 'other'
    sum += vload_half(128, halves);                    //! out-of-bounds 16 read element 64 of 'in' (argument 1, 64 int) with vload_half
    sum += vloada_half3(i + 17, halves).x;             //! out-of-bounds 1 read bytes 256 to 261 of 'in' (argument 1, 64 int in 256 bytes)
    vstore_half4_rtz((float4)0, 32, (global half*)other);  //! out-of-bounds 16 with vstore_half4_rtz
    atomic_add(other + 49 + i, 1);                     //! out-of-bounds 1 wrote element 64 of 'other' (argument 2, 64 int) with atomic_add
    atomic_inc(in);                                    //! read-only-write 16 with atomic_inc
    atomic_cmpxchg(&scratch[-1], 0, 1);                //! out-of-bounds 16 wrote element -1 of 'scratch'
    sum += frexp(3.0f, other + 64);                    //! out-of-bounds 16 with frexp
    event_t done = async_work_group_copy(scratch, in, 17, 0);  //! out-of-bounds 1 wrote elements 0 to 16 of 'scratch'
    done = async_work_group_strided_copy(scratch, in + 4, 16, 4, done);  //! out-of-bounds 1 read elements 4 to 64 of 'in'
    wait_group_events(1, &done);
    sum += ((global const int4*)(in + 1))[0].x;        //! misaligned 16 read elements 1 to 4 of 'in' (argument 1, 64 int), at an address that is not aligned for int4
    *(global int*)((global char*)other + i) = 0;       //! misaligned 12 work-item (1, 0, 0) wrote bytes 1 to 4 of 'other'
    sum += vloada_half4(0, halves + 2).x;              //! misaligned 16 not aligned for half4
    out[i] = sum;
}
