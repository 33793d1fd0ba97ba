// Moves a work-item's 32 bytes of a row between registers and memory, 16 aligned bytes at a time wherever
// the row starts, and touches nothing outside the image.
//
// ALIGNED  every row starts on 16 bytes and is a multiple of ITEM_BYTES long
// NVIDIA   use PTX

#define ITEM_BYTES 32
#define ITEM_WORDS (ITEM_BYTES / 4)
#define ITEM_BLOCKS (ITEM_BYTES / 16)

typedef struct {
    uint words[ITEM_WORDS];
} Bytes;

// Each hexadecimal digit of `choice` picks a byte of the result: 0 to 3 from `low`, 4 to 7 from `high`.
uint pick_bytes(uint low, uint high, uint choice) {
    uint picked = 0;
#if NVIDIA
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(choice));
#else
#pragma unroll
    for (int byte = 0; byte < 4; ++byte) {
        const uint digit = choice >> (4 * byte) & 7;
        picked |= ((digit < 4 ? low : high) >> (digit % 4 * 8) & 0xff) << (8 * byte);
    }
#endif
    return picked;
}

// The word that starts `skipped` % 4 bytes into `low` and goes on in `high`.
uint word_across(uint low, uint high, uint skipped) {
#if NVIDIA
    return pick_bytes(low, high, 0x3210 + 0x1111 * (skipped % 4));
#else
    return upsample(high, low) >> (skipped % 4 * 8);
#endif
}

// The aligned blocks that hold a work-item's bytes, after `skipped` others.
typedef struct {
    uint words[ITEM_WORDS + (ALIGNED ? 0 : 4)];
    uint skipped;
} Blocks;

void set_block(Blocks* blocks, int block, uint4 words) {
    blocks->words[4 * block] = words.x, blocks->words[4 * block + 1] = words.y;
    blocks->words[4 * block + 2] = words.z, blocks->words[4 * block + 3] = words.w;
}

uint4 block_of(Bytes bytes, int block) {
    return (uint4)(bytes.words[4 * block], bytes.words[4 * block + 1], bytes.words[4 * block + 2],
                   bytes.words[4 * block + 3]);
}

Bytes bytes_from_word(Blocks blocks, int first) {
    Bytes bytes;
#pragma unroll
    for (int w = 0; w < ITEM_WORDS; ++w) {
#if ALIGNED
        bytes.words[w] = blocks.words[w];
#else
        bytes.words[w] = word_across(blocks.words[first + w], blocks.words[first + w + 1], blocks.skipped);
#endif
    }
    return bytes;
}

// Registers cannot be indexed. Branches cost less than moving the words, since a warp nearly always agrees.
Bytes bytes_in(Blocks blocks) {
    if (blocks.skipped < 8) {
        if (blocks.skipped < 4) return bytes_from_word(blocks, 0);
        return bytes_from_word(blocks, 1);
    }
    if (blocks.skipped < 12) return bytes_from_word(blocks, 2);
    return bytes_from_word(blocks, 3);
}

// Aligned blocks would stick out of a row at its ends. So those are copied to a seam first: the row's last
// bytes, then its first, as if it wrapped.
#define SEAM_BYTES 128
#define SEAM_TAIL (ITEM_BYTES + 16)

int wrapped(int x, int row_bytes) {
    return (x % row_bytes + row_bytes) % row_bytes;
}

kernel void blur_gpu_copy_seams(global const uchar* restrict input, ulong first, ulong stride, int row_bytes,
                                int rows, global uchar* restrict seams) {
    const size_t row = get_global_id(0) / (SEAM_BYTES / 4);
    const int x = (int)(get_global_id(0) % (SEAM_BYTES / 4)) * 4 - SEAM_TAIL;
    if (row >= rows) return;
    input += first + row * stride;
#pragma unroll
    for (int byte = 0; byte < 4; ++byte)
        seams[4 * get_global_id(0) + byte] = input[wrapped(x + byte, row_bytes)];
}

// Where a work-item reads in the top row, and how far down the next one is.
typedef struct {
    global const uchar* start;
    ulong stride;
    bool reads;
} Source;

// Past the row's end a work-item reads anything, but the same each time.
Source source_at(global const uchar* top_row, ulong stride, int row_bytes, global const uchar* seams, int x,
                 bool needed, bool wrap) {
    if (wrap) x = wrapped(x, row_bytes);
    const bool reads = needed && x >= 0 && x < row_bytes;
    if (!ALIGNED && reads && (x < 16 || x > row_bytes - SEAM_TAIL))
        return (Source){seams + SEAM_TAIL + (x < 16 ? x : x - row_bytes), SEAM_BYTES, true};
    return (Source){top_row + (reads ? x : 0), stride, reads};
}

// Nothing here waits for memory; bytes_in() does.
Blocks load_row(Source source, uint row, bool wanted) {
    global const uchar* start = source.start + row * source.stride;
    Blocks blocks = {{0}, ALIGNED ? 0 : (uintptr_t)start % 16};
    if (wanted) {
        global const uint4* first = (global const uint4*)(start - blocks.skipped);
#pragma unroll
        for (int block = 0; block < ITEM_BLOCKS + !ALIGNED; ++block) set_block(&blocks, block, first[block]);
    }
    return blocks;
}

// The group writes `count` bytes from `start` on. This work-item's are those from `own` on, if it `has_own`.
#if ALIGNED
void store_row(global uchar* start, int count, int own, bool has_own, Bytes bytes, local uint4* staged) {
    if (!has_own) return;
#pragma unroll
    for (int block = 0; block < ITEM_BLOCKS; ++block)
        ((global uint4*)(start + own))[block] = block_of(bytes, block);
}
#else
// Where the block that holds a byte is staged. Neighbouring work-items use neighbouring banks.
uint staged_block(uint byte) {
    return byte % ITEM_BYTES / 16 * GROUP_SIZE + byte / ITEM_BYTES;
}

// A work-item writes the aligned blocks that start within its bytes, so it borrows from the next one.
void store_row(global uchar* start, int count, int own, bool has_own, Bytes bytes, local uint4* staged) {
    local uint4* own_staged = staged + (has_own ? (uint)own / ITEM_BYTES : 0);
    if (has_own) {
#pragma unroll
        for (int block = 0; block < ITEM_BLOCKS; ++block)
            own_staged[staged_block(16 * block)] = block_of(bytes, block);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int head = min((int)(-(uintptr_t)start % 16), count);
    if (has_own) {
        Blocks blocks;
        blocks.skipped = head;
#pragma unroll
        for (int block = 0; block < ITEM_BLOCKS; ++block) set_block(&blocks, block, block_of(bytes, block));
        const bool is_last = own + ITEM_BYTES >= count;
        set_block(&blocks, ITEM_BLOCKS, own_staged[is_last ? 0 : 1]);
        const Bytes shifted = bytes_in(blocks);
#pragma unroll
        for (int block = 0; block < ITEM_BLOCKS; ++block) {
            if (head + own + 16 * (block + 1) <= count)
                ((global uint4*)(start + head + own))[block] = block_of(shifted, block);
        }
    }
    const int item = get_local_id(0);
    const uint loose = item < head ? item : item + ((count - head) & ~15);
    if (loose < count) start[loose] = ((local const uchar*)&staged[staged_block(loose)])[loose % 16];
}
#endif
