// Vectors of samples and of their sums.
//
// SUM    a type that holds any window's sum
// LANES  how many make a vector
// FLAG   the signed integer of a sample's size

typedef VECTOR(SAMPLE) Samples;
typedef VECTOR(SUM) Sums;
typedef VECTOR(FLAG) Flags;

// Vectors at any address. PoCL splits vload16 and vstore16 into pieces, which doubles the time.
typedef struct __attribute__((packed)) {
    Samples lanes;
} LooseSamples;

typedef struct __attribute__((packed)) {
    Sums lanes;
} LooseSums;

typedef struct __attribute__((packed)) {
    VECTOR(uchar) lanes;
} LooseBytes;

#define SAMPLES_AT(address) ((global LooseSamples*)(address))->lanes
#define SUMS_AT(address) ((global LooseSums*)(address))->lanes

// -1 for each missing sample from the row's `i` on, and 0 for the others. PoCL converts four bytes one by one
// unless Clang is asked.
INLINE Flags missing_at(Gaps gaps, global const SAMPLE* row, long i) {
    Flags missing = IS_NODATA(gaps, SAMPLES_AT(row + i));
    if (MASKED)
        missing |=
            __builtin_convertvector(((global LooseBytes*)(mask_of(gaps, row) + i))->lanes, Flags) != (FLAG)0;
    return missing;
}

APART void clear(global SUM* sums, int count) {
    for (int i = 0; i < count; i += LANES) SUMS_AT(sums + i) = 0;
}
