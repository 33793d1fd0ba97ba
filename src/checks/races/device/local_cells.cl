// Compact cells of local memory, which lie in local memory; stamps.h has their layout. Only the present epoch
// matters there. Each word keeps the strongest access of that epoch, and the strongest of any other
// work-item.
//
// An access leaves its stamp before it looks at the other word, so of two at the same moment one sees the
// other.
//
// The unit defines __CLARION_READS_LOCAL_ATOMICALLY, as 0 if every reader is plain.

#if !__CLARION_USES_SLOTS

#define __clarion_is_stale(word, own) (((word) ^ (own)) >> __CLARION_LOCAL_EPOCH_SHIFT != 0)
#define __clarion_is_anothers(word, own) (((word) ^ (own)) >> __CLARION_LOCAL_RANK_SHIFT != 0)

// A word of this epoch, with an access added that is no plain write.
__CLARION_INLINE uint __clarion_join_local(uint word, uint own) {
    const bool is_anothers = __clarion_is_anothers(word, own);
    if (__builtin_expect(own & ~word & 1, 0))
        return is_anothers ? own | (word & 0xff) << 8 : (word & ~0xffu) | (own & 0xff);
    const bool outdoes_second = own & 1 ? !(word & 0x100) : !(word & 0xff00);
    return is_anothers & outdoes_second ? (word & ~0xff00u) | (own & 0xff) << 8 : word;
}

// PoCL runs a group's work-items one after another, so its local memory needs no atomics.
__CLARION_INLINE uint __clarion_swap_local(volatile __local uint* place, uint expected, uint word) {
    if (!__CLARION_POCL_CPU) return atomic_cmpxchg(place, expected, word);
    *place = word;
    return expected;
}

// Lanes that read one word would queue for an atomic. Instead they all store, and those that lost join the
// winner. Gives the word, which is now of this epoch.
__CLARION_INLINE uint __clarion_claim_readers(volatile __local uint* readers, uint own) {
    const uint word = *readers;
    if (!__clarion_is_stale(word, own)) return word;
    *readers = own;
    return __CLARION_POCL_CPU ? own : *readers;
}

__CLARION_INLINE void __clarion_add_local_reader(volatile __local uint* readers, uint own) {
    const uint word = __clarion_claim_readers(readers, own), joined = __clarion_join_local(word, own);
    if (joined != word) *readers = joined;
}

// Gives what the word held.
__CLARION_INLINE uint __clarion_add_local_atomic(volatile __local uint* writers, uint own) {
    uint word, found = *writers;
    do {
        word = found;
        const uint joined = __clarion_is_stale(word, own) ? own
                            : word & 1                    ? word
                                                          : __clarion_join_local(word, own);
        if (joined != word) found = __clarion_swap_local(writers, word, joined);
    } while (!__CLARION_POCL_CPU && found != word);
    return word;
}

__CLARION_INLINE ulong __clarion_local_rival(uint word, uint own, bool is_writers, uint first_item) {
    if (__clarion_is_stale(word, own) || !((word | own) & 1)) return 0;
    if (__clarion_is_anothers(word, own))
        return __clarion_rival(first_item + (word >> __CLARION_LOCAL_RANK_SHIFT & __CLARION_RANK_OF_COPY),
                               (word & 0xff) >> 1);
    const uint second = is_writers && (word & 1) ? 0 : word >> 8 & 0xff;
    return second != 0 && ((second | own) & 1) ? __clarion_rival(0, second >> 1) | __CLARION_UNNAMED : 0;
}

// Whoever writes next differs from one of this work-item's two values.
__CLARION_INLINE uint __clarion_local_write_after(uint before, uint own) {
    return !__clarion_is_anothers(before, own) && ((before ^ own) & 0xff01) != 0 ? own & ~0xff00u : own;
}

__CLARION_INLINE ulong __clarion_stamp_local_write(volatile __local uint* writers,
                                                   volatile __local uint* readers, uint own,
                                                   uint first_item) {
    const uint before = *writers, stamp = __clarion_local_write_after(before, own);
    const uint written =
        __CLARION_POCL_CPU ? __clarion_swap_local(writers, before, stamp) : atomic_xchg(writers, stamp);
    const ulong reader = __clarion_local_rival(*readers, own, false, first_item);
    if (reader != 0) return reader;
    const ulong writer = __clarion_local_rival(written, own, true, first_item);
    if (writer == 0 || (own & 0xff00) == 0 || ((written ^ own) & 0xff01) != 0) return writer;
    return writer | __CLARION_SAME_VALUE | (written == before ? __CLARION_CAME_EARLIER : 0);
}

// `own` has all but the digest. Gives a rival, or 0.
__CLARION_INLINE ulong __clarion_stamp_local(volatile __local uint* writers, uint own, uint manner,
                                             uint digest, uint first_item) {
    volatile __local uint* readers = writers + 1;
    const uint role = manner & __CLARION_ROLE;
    const bool stays = !(manner & __CLARION_BY_COPY);  // What follows a copy is for the check of copies.
    if (role == __CLARION_PLAIN_WRITE && stays)
        return __clarion_stamp_local_write(writers, readers, own | digest << 8, first_item);
    if (role <= __CLARION_PLAIN_READ) {
        if (stays) __clarion_add_local_reader(readers, own);
        return __clarion_local_rival(*writers, own, true, first_item);
    }
    const uint written = stays ? __clarion_add_local_atomic(writers, own) : *writers;
    const ulong writer = __clarion_local_rival(written, own, true, first_item);
    return writer != 0 ? writer : __clarion_local_rival(*readers, own, false, first_item);
}

__CLARION_NOINLINE ulong __clarion_stamp_local_span(volatile __local uint* writers, uint count,
                                                    uint granule_bits, uint own, uint manner, uint first_item,
                                                    __CLARION_VALUE_PARAMETERS) {
    ulong rival = 0;
    for (uint granule = 0; granule < count; ++granule) {
        const uint digest = __clarion_digest_of_granule(__CLARION_VALUE_ARGUMENTS, granule, granule_bits);
        const ulong found = __clarion_stamp_local(writers + 2 * granule, own, manner, digest, first_item);
        rival = __clarion_worse_rival(rival, found, granule);
    }
    return __clarion_as_met(rival, manner);
}

// Whether the word has nothing of this epoch, or only what this work-item did, with no bit of `rest` unlike
// its own stamp's.
__CLARION_INLINE bool __clarion_is_clear(uint word, uint own, uint rest) {
    const uint unlike = (word ^ own) & (~0u << __CLARION_LOCAL_RANK_SHIFT | rest);
    return unlike - 1 >= (1u << __CLARION_LOCAL_EPOCH_SHIFT) - 1;
}

// A CPU would stall at the next load of a word of which it has stored one byte.
__CLARION_INLINE void __clarion_add_second_reader(volatile __local uint* readers, uint word, uint own) {
#if defined(__ENDIAN_LITTLE__) && !__CLARION_POCL_CPU
    ((volatile __local uchar*)readers)[1] = own;
#else
    if (!(word & 0x100)) *readers = (word & ~0xff00u) | (own & 0xff) << 8;
#endif
}

// Stamps the usual accesses, which have no rival. __clarion_stamp_local() can follow wherever it gives up.
__CLARION_INLINE bool __clarion_try_local(volatile __local uint* writers, uint own, __private uint* manner,
                                          uint digest) {
    volatile __local uint* readers = writers + 1;
    const uint role = *manner & __CLARION_ROLE;
    if ((*manner & __CLARION_BY_COPY) || role == __CLARION_ATOMIC_READ) return false;
    if (role == __CLARION_PLAIN_READ) {
        const uint word = __clarion_claim_readers(readers, own);
        if (__clarion_is_anothers(word, own)) __clarion_add_second_reader(readers, word, own);
        return __clarion_is_clear(*writers, own, 1) & (!__CLARION_READS_LOCAL_ATOMICALLY || (word & 1));
    }
    const uint before = *writers;
    if (role == __CLARION_ATOMIC_WRITE) {
        const bool adds_nothing = !__clarion_is_anothers(before, own) | ((before & 0xff00) != 0);
        return !__clarion_is_stale(before, own) & !(before & 1) & adds_nothing &
               __clarion_is_stale(*readers, own);
    }
    if (!__clarion_is_clear(before, own, 1)) return false;
    const uint stamp = __clarion_local_write_after(before, own | digest << 8);
    if (__clarion_swap_local(writers, before, stamp) == before)
        return __clarion_is_clear(*readers, own, 0xff00);
    *manner |= __CLARION_OVERTAKEN;
    return false;
}

// Empties the words of other epochs, before those epochs' numbers come round again. Others still stamp.
__CLARION_NOINLINE void __clarion_drop_stale(volatile __local uint* words, uint count, uint epoch, uint rank,
                                             uint ranks) {
    for (uint index = rank; index < count; index += ranks) {
        const uint word = words[index];
        if (word != 0 && word >> __CLARION_LOCAL_EPOCH_SHIFT != epoch)
            __clarion_swap_local(words + index, word, 0);
    }
}

#endif
