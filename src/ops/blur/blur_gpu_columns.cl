// The vertical window sums of a work-item's samples, which it keeps in registers.
//
// COLUMN             uint or ulong: holds one
// COLUMN_COUNT_BITS  so many of its low bits count the missing samples
// PAIRED_SUMS        they fit in 16 bits

#define ROWS_PER_BATCH 4
#define SAMPLE_BYTES ((int)sizeof(SAMPLE))
#define SAMPLES_PER_WORD (4 / SAMPLE_BYTES)
#define SAMPLES_PER_ITEM (ITEM_BYTES / SAMPLE_BYTES)

// A work-item's columns of the image.
typedef struct {
    Source source;
    MaskSource mask;
    Gaps gaps;
} Columns;

// Their samples in one row, on the way from memory.
typedef struct {
    Blocks blocks;
    uint2 mask_words;
    bool is_read;  // The others are zeros, which are not missing whatever nodata is.
} PendingRow;

typedef struct {
    Bytes bytes;
    uint masked;  // A bit for each sample.
    bool is_read;
} Row;

void request_row(PendingRow* row, Columns columns, Axis y, int position, bool wanted) {
    row->is_read = wanted && columns.source.reads && !is_empty(y, position);
    row->blocks = load_row(columns.source, pixel_at(y, position), row->is_read);
    row->mask_words = MASKED != 0 && row->is_read ? load_mask(columns.mask, pixel_at(y, position)) : (uint2)0;
}

Row receive_row(Columns columns, PendingRow row) {
    return (Row){bytes_in(row.blocks), mask_bits(columns.mask, row.mask_words), row.is_read};
}

SAMPLE sample_in(Row row, int s) {
    return (SAMPLE)(row.bytes.words[s / SAMPLES_PER_WORD] >> (s % SAMPLES_PER_WORD * SAMPLE_BYTES * 8));
}

bool is_missing_in(Gaps gaps, Row row, int s) {
    const bool is_nodata = IS_NODATA(gaps, sample_in(row, s));
    return is_nodata || (row.masked & 1u << s) != 0;
}

bool is_weighed(int s) {
    return WEIGHTED != 0 && s % CHANNELS != ALPHA;
}

// A number whose sign, if samples have one, is in its top bit.
#if SIGNED
#define WITH_SIGN(number) (sizeof(number) == 4 ? (long)(int)(number) : (long)(number))
#else
#define WITH_SIGN(number) (number)
#endif

#define SUM_WORDS (SAMPLES_PER_ITEM / (PAIRED_SUMS ? 2 : 1))

typedef struct {
    COLUMN words[SUM_WORDS];
} ColumnSums;

#if PAIRED_SUMS

// For each word, the sum of the words as they are, then that of their odd bytes as two halves. The first less
// the second leaves the even bytes', which saves picking those out of every row.
void slide(ColumnSums* sums, Gaps gaps, Row entering, Row leaving) {
#pragma unroll
    for (int w = 0; w < ITEM_WORDS; ++w) {
        const uint in = entering.bytes.words[w];
        const uint out = leaving.bytes.words[w];
        sums->words[2 * w] += in - out;
        sums->words[2 * w + 1] += pick_bytes(in, 0, 0x4341) - pick_bytes(out, 0, 0x4341);
    }
}

uint column_sum(const ColumnSums* sums, int s) {
    const uint odd_pair = sums->words[s / 4 * 2 + 1];
    const uint pair = s % 2 == 1 ? odd_pair : sums->words[s / 4 * 2] - (odd_pair << 8);
    return s % 4 < 2 ? pair & 0xffff : pair >> 16;
}

#else

COLUMN term_in(Gaps gaps, Row row, int s) {
    if (is_missing_in(gaps, row, s)) return row.is_read;
    return (COLUMN)sample_in(row, s) * (is_weighed(s) ? sample_in(row, s | ALPHA) : 1) << COLUMN_COUNT_BITS;
}

void slide(ColumnSums* sums, Gaps gaps, Row entering, Row leaving) {
#pragma unroll
    for (int s = 0; s < SAMPLES_PER_ITEM; ++s)
        sums->words[s] += term_in(gaps, entering, s) - term_in(gaps, leaving, s);
}

SUM column_sum(const ColumnSums* sums, int s) {
    const COLUMN word = sums->words[s];
    if (sizeof(COLUMN) == sizeof(SUM)) return word;
    return (SUM)(WITH_SIGN(word) >> COLUMN_COUNT_BITS) << COUNT_BITS |
           (word & (((COLUMN)1 << COLUMN_COUNT_BITS) - 1));
}

#endif

// Rows are loaded in batches, so that they wait for memory together.
void add_rows(ColumnSums* sums, Columns columns, Axis y, int position, int end) {
    const Row nothing = {{{0}}};
#pragma unroll 1
    for (; position < end; position += ROWS_PER_BATCH) {
        PendingRow rows[ROWS_PER_BATCH];
#pragma unroll
        for (int k = 0; k < ROWS_PER_BATCH; ++k)
            request_row(&rows[k], columns, y, position + k, position + k < end);
#pragma unroll
        for (int k = 0; k < ROWS_PER_BATCH; ++k)
            slide(sums, columns.gaps, receive_row(columns, rows[k]), nothing);
    }
}
