// Marked as faults.cl is. There are two groups of 16, and nothing has written `fresh`.

kernel void in_global_memory(global int* out, global int* fresh) {
    const int i = get_global_id(0);
    if (i % 2 == 0) fresh[i] = 1;
    int sum = fresh[i];                   //! uninitialized 16 work-item (1, 0, 0) read element 1 of 'fresh' (argument 1, 64 int)
    sum += vload2(i / 2, fresh).y;        //! uninitialized 32 read element 1 of 'fresh' (argument 1, 64 int) with vload2
    if (i == 3) fresh[40] += sum;         //! uninitialized 1 work-item (3, 0, 0) read element 40
    if (i == 3) sum += fresh[40];
    if (i == 20) atomic_inc(fresh + 41);  //! uninitialized 1 work-item (20, 0, 0) read element 41
    if (i == 4) ((global short*)fresh)[100] = 1;
    if (i == 4) sum += fresh[50];         //! uninitialized 1 read element 50
    out[i] = sum;
}

typedef struct {
    char tag;
    int value;
} Padded;

int get(local const int* values, int at) {
    return values[at];  //! uninitialized 2 work-item (15, 0, 0) read element 15 of 'scratch'
}

kernel void in_local_memory(global int* out, local int* scratch) {
    local int first_groups, never;
    local Padded records[16];
    local float4 vectors[16];
    const int l = get_local_id(0);
    if (l < 15) scratch[l] = l;
    if (get_global_id(0) == 0) first_groups = 1;
    records[l].tag = 1;
    vectors[l].xyz = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = get(scratch, l);
    sum += first_groups;                //! uninitialized 16 work-item (16, 0, 0) read element 0 of 'first_groups'
    sum += never;                       //! uninitialized 32 of 'never' (local, 1 int)
    const Padded record = records[l];   //! uninitialized 32 of 'records'
    sum += vectors[l].z + vectors[l].lo.y;
    sum += vectors[l].hi.y;             //! uninitialized 32 of 'vectors'
    sum += vectors[l][l % 4];           //! uninitialized 8 work-item (3, 0, 0)
    out[get_global_id(0)] = sum + record.value;
}

kernel void copies(global int* out, constant int* fresh, global int* in, local int* scratch) {
    local int tile[16];
    event_t done = async_work_group_copy(tile, in, 12, 0);
    wait_group_events(1, &done);
    out[get_global_id(0)] = tile[get_local_id(0)];  //! uninitialized 8 work-item (12, 0, 0) read element 12 of 'tile'
    out[get_global_id(0)] += fresh[0];              //! uninitialized 32 of 'fresh'
    done = async_work_group_copy(out + 32 + 16 * get_group_id(0), scratch, 3, 0);  //! uninitialized 6 of 'scratch'
    wait_group_events(1, &done);
}
