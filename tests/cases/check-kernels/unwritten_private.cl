// Marked as faults.cl is. There is one group of 16, and `n` is 64.

typedef struct {
    char tag;
    int value;
    float2 at;
} Record;

int twice(int x) {
    return 2 * x;
}

int third_of(const int* values) {
    return values[2];  //! uninitialized 16 read 'values[2]', which nothing had written, and used the value at line 68
}

void find(int i, int* found) {
    if (i < 12) *found = i;
}

Record tagged(int i) {
    Record record;
    record.tag = i;
    if (i != 5) record.value = i;
    return record;  //! uninitialized 1 work-item (5, 0, 0) read a part of 'record' that nothing had written
}

kernel void scalars_and_jumps(global int* out, int n) {
    const int i = get_global_id(0);
    int never, sometimes, sum, count, passed, index;
    out[i] = never;  //! uninitialized 16 work-item (0, 0, 0) read element 0 of 'never' (private, 1 int), which nothing
    if (i != 3) sometimes = i;
    if (sometimes > 5) out[i] = 1;  //! uninitialized 1 work-item (3, 0, 0)
    for (int turn = 0; turn < 3; ++turn) sum += turn;  //! uninitialized 16 read 'sum', which nothing had written, and used the value at line 35
    out[i] = sum;
    ++count;  //! uninitialized 16 read 'count'
    out[i] = count;
    out[i] = twice(passed);  //! uninitialized 16 of 'passed'
    out[index] = 1;          //! uninitialized 16 of 'index'
    for (int turn = 0; turn < 3; ++turn) {
        int afresh;
        if (turn == 0) afresh = 1;
        out[i] += afresh;  //! uninitialized 32 of 'afresh'
    }
    if (i == 7) goto past;
    int skipped = 1;
past:
    out[i] += skipped;  //! uninitialized 1 work-item (7, 0, 0)
    switch (i) {
        int unreached = 1;
        case 9: out[i] = unreached;  //! uninitialized 1 work-item (9, 0, 0)
    }
    int first, second = first, chosen;  //! uninitialized 16 read 'first'
    out[i] = second;
    chosen = i < 14 ? i : chosen;  //! uninitialized 2 work-item (14, 0, 0) read 'chosen'
    out[i] = chosen;
    out[i] = select(never, i, 1);  //! uninitialized 16 of 'never'
    global int* pointer;
    if (i != 1) pointer = out;
    out[i] = pointer == out;  //! uninitialized 1 work-item (1, 0, 0) read element 0 of 'pointer'
}

kernel void parts(global int* out, int n) {
    const int i = get_global_id(0);
    int row[4], grid[2][3], found;
    row[0] = row[1] = row[3] = 1;
    out[i] = row[i % 4];  //! uninitialized 4 work-item (2, 0, 0) read element 2 of 'row' (private, 4 int)
    out[i] = third_of(row);
    for (int k = 0; k < 5; ++k) grid[k / 3][k % 3] = k;
    out[i] = grid[i % 2][2];  //! uninitialized 8 work-item (1, 0, 0) read element 5 of 'grid'
    find(i, &found);
    out[i] = found;  //! uninitialized 4 work-item (12, 0, 0)

    int4 lanes;
    lanes.xz = i;
    lanes.hi.y = 1;
    out[i] = lanes.x + lanes.w + lanes.hi.x;
    out[i] = lanes.y;                      //! uninitialized 16 read bytes 4 to 7 of element 0 of 'lanes' (private, 1 int4)
    out[i] = lanes[i % 4];                 //! uninitialized 4 work-item (1, 0, 0)
    ((global int4*)out)[i] = lanes;        //! uninitialized 16 bytes 4 to 7
    const int4 turned = 2 * lanes.wzyx;    //! uninitialized 16 used the value at line 83
    out[i] = turned.x + turned.y + turned.w;
    out[i] = turned.z;
    out[i] = tagged(i).value;

    int stored[8];
    vstore4((int4)(i), 0, stored);
    vstore2((int2)(i), 3, stored);
    out[i] = vload2(i % 4, stored).y;  //! uninitialized 4 work-item (2, 0, 0) read element 5 of 'stored'
    union {
        int whole;
        char bytes[4];
    } pun;
    pun.bytes[0] = pun.bytes[1] = 1;
    out[i] = pun.whole;  //! uninitialized 16 bytes 2 to 3 of
    int2 half_written, none;
    half_written.y = 1;
    out[i] = select((int2)(1), half_written, (int2)(-(i == 2), -1)).x;  //! uninitialized 1 work-item (2, 0, 0) read a part of 'half_written'
    out[i] = select(none, (int2)(1), (int2)(-1)).x;  //! uninitialized 16 of 'none'
    int most[2][3], skipping[2], diagonal[2][2], copied[4];
    for (int y = 0; y < 2; ++y)
        for (int x = 1; x < 3; ++x) most[y][x] = x;
    out[i] = most[1][2] + most[i % 2][1];
    out[i] = most[1][0];  //! uninitialized 16 element 3 of 'most'
    for (int k = 0; k < 2; ++k) {
        if (k == i) continue;
        skipping[k] = k;
    }
    out[i] = skipping[1];  //! uninitialized 1 work-item (1, 0, 0)
    for (int k = 0; k < 2; ++k) diagonal[k][k] = k;
    out[i] = diagonal[0][1];  //! uninitialized 16 element 1 of 'diagonal'
    for (int k = 0; k < 4; ++k) copied[k] = row[k];  //! uninitialized 16 read 'row[k]'
    out[i] = copied[2];
    Record blank;
    if (i == 0) *(global Record*)out = blank;  //! uninitialized 1 read a part of 'blank'
}
