// Accesses that a careless proof would take for safe. It is one kernel, since a program's first launch is the
// one that gets its guards taken out.

void set(int* to, int value) {
    *to = value;
}

typedef struct {
    int at, others[5];
} Cursor;

int advance(Cursor* cursor) {
    return cursor->at += 64;
}

// Clang copies the cursor once advance() has run.
int read_at(global const int* in, Cursor cursor, int moved) {
    return in[cursor.at];  //! out-of-bounds 16 element 64
}

kernel void nearly(global int* out, global const int* in, global int* sink, local int* scratch, int n) {
    const int item = get_local_id(0);
    int sum = 0;

    for (int start = 0; start < n; start += 24) sum += in[start + item + 1];  //! out-of-bounds 1 element 64
    for (int i = item; i <= n; i += 16) sum += in[i];                         //! out-of-bounds 1 element 64
    if (item - 1 < n) sum += in[item - 1];                                    //! out-of-bounds 1 element -1
    sum += vload4(item, in + 1).x;                                            //! out-of-bounds 1 vload4
    sum += (*(global const int4*)(in + item)).x;                              //! misaligned 12 int4
    ((global int*)in)[item] = 0;                                              //! read-only-write 16 READ_ONLY
    sink[item] += 1;                                                          //! write-only-read 16 WRITE_ONLY
    scratch[item + 1] = 0;                                                    //! out-of-bounds 1 element 16
    sum += in[(char)(item + 113) & ~63];                                      //! out-of-bounds 16 'in'

    int changed = 0;
    set((int*)(size_t)&changed, n);
    sum += in[changed];  //! out-of-bounds 16 element 64

    Cursor cursor = {0};
    sum += read_at(in, cursor, advance(&cursor));

    const uint bits = (out[n] |= 1u);        //! out-of-bounds 16 element 64
    if (bits < 9) sum += in[(int)bits - 1];  //! out-of-bounds 16 element -1

    int exponent = 0;
    frexp(0x1p63f, &exponent);
    sum += in[exponent];  //! out-of-bounds 16 element 64

    union {
        int whole;
        uchar bytes[4];
    } punned = {0};
    punned.whole = 0;
    punned.bytes[0] = n;
    sum += in[punned.whole];  //! out-of-bounds 16 element 64

    int old = n;
    if (old++ < 65) sum += in[old - 1];  //! out-of-bounds 16 element 64

    // The second write is left out, so the first one's value stays.
    struct {
        int first[1], second;
    } pair;
    pair.second = n;
    pair.first[n - 63] = 0;  //! out-of-bounds 16 element 1
    sum += in[pair.second];  //! out-of-bounds 16 element 64

    // The loop is ended while its condition holds.
    int stuck = n;
    while (stuck == n) stuck = in[n] != 0 ? 0 : n;  //! out-of-bounds * was ended
    sum += in[stuck];                               //! out-of-bounds 16 element 64

    out[item] = sum;
}
