// A mask, packed to a bit for each sample, so that a work-item's share of a row is in two words wherever the
// row starts. Each row of bits goes on past its end as if it wrapped.

uint mask_row_words(int row_length) {
    return (row_length + 31) / 32 + 1;
}

// A bit for each byte that is not 0.
uint nonzero_bytes(uint4 words) {
    const uint4 tops = (((words & 0x7f7f7f7f) + 0x7f7f7f7f) | words) & 0x80808080;
    const uint4 nibbles = tops * 0x00204081 >> 28;
    return nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;
}

kernel void blur_gpu_pack_mask(global const uchar* restrict mask, ulong first, ulong stride, int row_length,
                               int rows, global uint* restrict bits) {
    const size_t row = get_global_id(0) / mask_row_words(row_length);
    const int x = (get_global_id(0) - row * mask_row_words(row_length)) * 32;
    if (row >= rows) return;
    mask += first + row * stride;
    const int skipped = (uintptr_t)(mask + x) % 16;
    uint word = 0;
    if (x >= skipped && x + (skipped == 0 ? 32 : 48 - skipped) <= row_length) {
        global const uint4* blocks = (global const uint4*)(mask + x - skipped);
        word = upsample(skipped == 0 ? 0 : nonzero_bytes(blocks[2]),
                        nonzero_bytes(blocks[0]) | nonzero_bytes(blocks[1]) << 16) >>
               skipped;
    } else {
#pragma unroll
        for (int bit = 0, at = (uint)x % row_length; bit < 32; ++bit, at = at + 1 < row_length ? at + 1 : 0)
            word |= (uint)(mask[at] != 0) << bit;
    }
    bits[get_global_id(0)] = word;
}

// Where a work-item's bits are in the top row.
typedef struct {
    global const uint* start;
    uint stride;
    uint skipped;
} MaskSource;

MaskSource mask_source_at(global const uint* bits, int row_length, int x) {
    x = wrapped(x, row_length);
    return (MaskSource){bits + (MASKED ? x / 32 : 0), mask_row_words(row_length), x % 32};
}

uint2 load_mask(MaskSource source, uint row) {
    return vload2(0, source.start + (ulong)row * source.stride);
}

uint mask_bits(MaskSource source, uint2 words) {
    return MASKED ? upsample(words.y, words.x) >> source.skipped : 0;
}
