// The vertical window sums of a work-item's samples, which it keeps in registers.
//
// COLUMN             uint or ulong: holds one
// COLUMN_COUNT_BITS  so many of its low bits count the missing samples
// PAIRED_SUMS        they fit in 16 bits, and those counts in 8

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
#if SAMPLE_BITS == 16 && defined(__x86_64__)
    // Where they see that the word comes from a vector, PoCL 6 and 7 can get its high half wrong.
    const volatile uint word = row.bytes.words[s / 2];
    return (SAMPLE)(word >> (s % 2 * 16));
#elif SAMPLE_BITS == 16 && SIGNED
    // Quicker on NVIDIA than a shift.
    return s % 2 == 0 ? as_short2(row.bytes.words[s / 2]).x : as_short2(row.bytes.words[s / 2]).y;
#else
    return (SAMPLE)(row.bytes.words[s / SAMPLES_PER_WORD] >> (s % SAMPLES_PER_WORD * SAMPLE_BYTES * 8));
#endif
}

bool is_missing_in(Gaps gaps, Row row, int s) {
    const bool is_nodata = IS_NODATA(gaps, sample_in(row, s));
    return is_nodata || (row.masked & 1u << s) != 0;
}

// A word with a 1 in each of its samples.
#define ONES (0xffffffff / SAMPLE_MASK)
#define SAMPLE_MASK (0xffffffff >> (32 - SAMPLE_BITS))

// A 1 in each sample of the word that equals nodata.
uint nodata_in(Gaps gaps, uint word) {
    if (!NODATA) return 0;
    if (SAMPLE_BITS == 32) return word == (uint)gaps.nodata;
    const uint low_bits = SAMPLE_MASK / 2 * ONES;
    const uint differences = word ^ (gaps.nodata & SAMPLE_MASK) * ONES;
    return ~(((differences & low_bits) + low_bits) | differences) >> (SAMPLE_BITS - 1) & ONES;
}

// A 1 in each missing sample of word w. The product spreads the mask's bits that far apart.
uint missing_in_word(Gaps gaps, Row row, int w) {
    const uint bits = row.masked >> (w * SAMPLES_PER_WORD) & ((1 << SAMPLES_PER_WORD) - 1);
    const uint masked = bits * (SAMPLE_BITS == 8 ? 0x204081 : SAMPLE_BITS == 16 ? 0x8001 : 1) & ONES;
    return masked | (nodata_in(gaps, row.bytes.words[w]) & (row.is_read ? ONES : 0));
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

#define SUM_WORDS (PAIRED_SUMS ? (2 + GAPS) * ITEM_WORDS : SAMPLES_PER_ITEM)

typedef struct {
    COLUMN words[SUM_WORDS];
} ColumnSums;

#if PAIRED_SUMS

// For each word, the sum of the words as they are, then that of their odd bytes as two halves. The first less
// the second leaves the even bytes', which saves picking those out of every row. After those come
// the counts of missing samples, a byte each.
void slide(ColumnSums* sums, Gaps gaps, Row entering, Row leaving) {
#pragma unroll
    for (int w = 0; w < ITEM_WORDS; ++w) {
        uint in = entering.bytes.words[w];
        uint out = leaving.bytes.words[w];
#if GAPS
        const uint missing_in = missing_in_word(gaps, entering, w);
        const uint missing_out = missing_in_word(gaps, leaving, w);
        sums->words[2 * ITEM_WORDS + w] += missing_in - missing_out;
        in &= ~(missing_in * 0xff);
        out &= ~(missing_out * 0xff);
#endif
        sums->words[2 * w] += in - out;
        sums->words[2 * w + 1] += pick_bytes(in, 0, 0x4341) - pick_bytes(out, 0, 0x4341);
    }
}

SUM column_sum(const ColumnSums* sums, int s) {
    const uint odd_pair = sums->words[s / 4 * 2 + 1];
    const uint pair = s % 2 == 1 ? odd_pair : sums->words[s / 4 * 2] - (odd_pair << 8);
    const uint sum = s % 4 < 2 ? pair & 0xffff : pair >> 16;
#if GAPS
    return ((SUM)sum << COUNT_BITS) + pick_bytes(sums->words[2 * ITEM_WORDS + s / 4], 0, 0x4440 + s % 4);
#else
    return sum;
#endif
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
