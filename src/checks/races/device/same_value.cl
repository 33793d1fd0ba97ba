// Tells whether two racing writes store the same value. A stamp has room for a digest only.

// Never 0, which stands for an unknown value. Small integers that are close never share one.
__CLARION_INLINE uint __clarion_digest(ulong value) {
    const uint folded = (uint)value + (uint)(value >> 32) * 0x85ebca77u;
    return mul_hi((folded ^ folded >> 14) * 0x9e3779b1u, 255u) + 1;
}

// At most eight. PoCL would put barriers into a loop here, and then take minutes to compile the kernel.
#define __CLARION_BYTE(index) (count > index ? (ulong)bytes[index] << 8 * index : 0)
__CLARION_INLINE ulong __clarion_gather(__private const uchar* bytes, uint count) {
    return __CLARION_BYTE(0) | __CLARION_BYTE(1) | __CLARION_BYTE(2) | __CLARION_BYTE(3) | __CLARION_BYTE(4) |
           __CLARION_BYTE(5) | __CLARION_BYTE(6) | __CLARION_BYTE(7);
}

// How a call that is not inlined gets a stored value: a short one in `scalar`, so that it need not lie in
// memory. rewrite::Access describes the size and the step.
#define __CLARION_VALUE_PARAMETERS \
    __private const uchar *bytes, ulong scalar, uint value_size, uint value_step
#define __CLARION_VALUE_ARGUMENTS bytes, scalar, value_size, value_step

__CLARION_INLINE uint __clarion_digest_of_granule(__CLARION_VALUE_PARAMETERS, uint granule,
                                                  uint granule_bits) {
    if (value_size == 0) return 0;
    const uint begin = min((granule << granule_bits) * value_step, value_size);
    const uint count = min(min(value_step << granule_bits, value_size - begin), 8u);
    if (value_size > 8) return __clarion_digest(__clarion_gather(bytes + begin, count));
    return __clarion_digest(count == 0 ? 0 : scalar >> 8 * begin & ULONG_MAX >> (64 - 8 * count));
}

__CLARION_INLINE ulong __clarion_peek(size_t address, uint size, bool is_local) {
    ulong value = 0;
    for (uint byte = 0; byte < size; ++byte) {
        const uchar held = is_local ? *(volatile __CLARION_POINTEE(__local) uchar*)(address + byte)
                                    : *(volatile __CLARION_POINTEE(__global) uchar*)(address + byte);
        value |= (ulong)held << 8 * byte;
    }
    return value;
}

// For a scalar, memory shows whether equal digests mean equal values, once the rival has made its store.
// Should what it will overwrite have that digest too, it is given time.
__CLARION_INLINE ulong __clarion_confirm_value(ulong rival, size_t address, uint size, ulong scalar,
                                               bool is_local) {
    if (!(rival & __CLARION_SAME_VALUE) || !(rival & __CLARION_CAME_EARLIER) || size == 0) return rival;
    for (uint look = 0; look < 256; ++look) {
        const ulong held = __clarion_peek(address, size, is_local);
        if (held == scalar || __clarion_digest(held) != __clarion_digest(scalar)) return rival;
    }
    return rival & ~__CLARION_SAME_VALUE;
}

#define __clarion_rival(item, code) ((ulong)(code) << __CLARION_RIVAL_CODE_SHIFT | (uint)(item))

#define __clarion_as_met(rival, manner) \
    ((rival) & ~((manner)&__CLARION_OVERTAKEN ? __CLARION_CAME_EARLIER : 0))

// An access counts once, for its first granule in the worst kind of race.
__CLARION_INLINE ulong __clarion_worse_rival(ulong rival, ulong found, uint granule) {
    const bool is_worse = rival == 0 || (rival & ~found & __CLARION_SAME_VALUE) != 0;
    return found != 0 && is_worse ? found | (ulong)min(granule, 511u) << __CLARION_RIVAL_GRANULE_SHIFT
                                  : rival;
}
