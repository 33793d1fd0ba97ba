// Correct; with -DFAULTY, marked as faults.cl is. `sink` is CL_MEM_WRITE_ONLY, and holds what `other` does.

#ifdef FAULTY
#define SOURCE sink
#define PART sink_part
#else
#define SOURCE other
#define PART part
#endif

int element(global const int* values, int index) {
    return values[index];  //! write-only-read 16 read element 1 of 'sink'
}

kernel void reads(global int* out, global int* SOURCE, global const int* PART, local int* scratch) {
    const int i = get_global_id(0);
    int sum = SOURCE[i];  //! write-only-read 16 work-item (0, 0, 0) read element 0 of 'sink' (argument 1, 64 int), which was created with CL_MEM_WRITE_ONLY
    sum += PART[i];       //! write-only-read 16 of 'sink_part' (argument 2, a sub-buffer of 1024 int)
    sum += element(out, i) + element(SOURCE, 1);
    sum += vload2(i & 7, SOURCE).y;           //! write-only-read 16 with vload2
    sum += (i < 3 ? SOURCE : out)[i];         //! write-only-read 3 read element 0 of 'sink'
    sum += SOURCE[16 + i] += 2;               //! write-only-read 16 read element 16 of 'sink'
    sum += SOURCE[16 + i]++;                  //! write-only-read 16 read element 16 of 'sink'
    sum += atomic_add(SOURCE + 32 + i, 1);    //! write-only-read 16 with atomic_add
    sum += atomic_xchg(SOURCE + 32 + i, 1);   //! write-only-read 16 with atomic_xchg
    event_t done = async_work_group_copy(scratch, SOURCE, 16, 0);  //! write-only-read 1 read elements 0 to 15 of 'sink'
    wait_group_events(1, &done);
    SOURCE[48 + i] = sum;
    out[i] = sum + scratch[i];
}

void put(global int* to, int value) { *to = value; }

kernel void only_writes(global int* out, global int* sink) {
    const int i = get_global_id(0);
    global int* own = sink + 4 * i;
    vstore2((int2)out[i], 0, own);
    own += 2;
    ((global int2*)own)->x = 1;
    put(&own[1], 2);
}
