#include <sys/mman.h>

#include <clarion/detail/host_memory.hpp>
#include <clarion/detail/threads.hpp>

#include <algorithm>
#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "runtime/staging/pages.hpp"
#include "runtime/staging/tuned.hpp"

namespace clarion::detail {

namespace {

std::size_t bytes_to_boundary(const std::byte* address, std::size_t alignment) {
    return -reinterpret_cast<std::uintptr_t>(address) % alignment;
}

__attribute__((target("avx512f"))) void stream512(std::byte* to, const std::byte* from, std::size_t bytes) {
    for (std::size_t at = 0; at < bytes; at += 64)
        _mm512_stream_si512(reinterpret_cast<__m512i*>(to + at), _mm512_loadu_si512(from + at));
}

__attribute__((target("avx512f"))) void stream512x4(std::byte* to, const std::byte* from, std::size_t bytes) {
    std::size_t at = 0;
    for (; at + 16384 <= bytes; at += 16384)
        for (std::size_t i = at; i < at + 4096; i += 64)
            for (std::size_t k = i; k < i + 16384; k += 4096)
                _mm512_stream_si512(reinterpret_cast<__m512i*>(to + k), _mm512_loadu_si512(from + k));
    stream512(to + at, from + at, bytes - at);
}

void stream128x4(std::byte* to, const std::byte* from, std::size_t bytes) {
    const auto line = [&](std::size_t k) {
        for (std::size_t j = k; j < k + 64; j += 16)
            _mm_stream_si128(reinterpret_cast<__m128i*>(to + j),
                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + j)));
    };
    std::size_t at = 0;
    for (; at + 16384 <= bytes; at += 16384)
        for (std::size_t i = at; i < at + 4096; i += 64)
            for (std::size_t k = i; k < i + 16384; k += 4096) line(k);
    for (; at < bytes; at += 64) line(at);
}

void copy_run(std::byte* to, const std::byte* from, std::size_t bytes, std::size_t how) {
    if (how != 0 && bytes >= 4096) {
        const std::size_t head = bytes_to_boundary(to, 64);
        const std::size_t body = (bytes - head) / 64 * 64;
        std::memcpy(to, from, head);
        if (how == 2)
            stream512(to + head, from + head, body);
        else if (how == 3)
            stream512x4(to + head, from + head, body);
        else if (how == 4)
            stream128x4(to + head, from + head, body);
        else
            for (std::size_t at = head; at < head + body; at += 16)
                _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                                 _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
        _mm_sfence();
        std::memcpy(to + head + body, from + head + body, bytes - head - body);
        return;
    }
    std::memcpy(to, from, bytes);
}

/// Calls `copy(in_rows, packed_offset, bytes)` for each unbroken run among `count` bytes from `first` on.
template <class Byte, class Copy>
void for_each_run(HostRows<Byte> rows, std::size_t first, std::size_t count, const Copy& copy) {
    if (count == 0) return;
    if (rows.stride == rows.length) return copy(rows.start + first, 0, count);
    std::size_t row = first / rows.length;
    for (std::size_t done = 0, column = first % rows.length; done < count; ++row, column = 0) {
        const std::size_t bytes = std::min(count - done, rows.length - column);
        copy(rows.start + row * rows.stride + column, done, bytes);
        done += bytes;
    }
}

/// None of a small block, which malloc is likely to have given out before.
std::span<std::byte> whole_huge_pages(std::span<std::byte> memory) {
    constexpr std::size_t page = HugePages::page_bytes;
    if (memory.size() < 8 * page) return {};
    const std::span aligned = memory.subspan(bytes_to_boundary(memory.data(), page));
    return aligned.first(aligned.size() / page * page);
}

/// A hint, which a system may refuse. The memory starts on a page.
void populate([[maybe_unused]] std::span<std::byte> memory) {
#ifdef MADV_POPULATE_WRITE
    madvise(memory.data(), memory.size(), MADV_POPULATE_WRITE);
#endif
}

}  // namespace

void gather(HostRows<const std::byte> from, std::size_t first, std::span<std::byte> to) {
    const std::size_t how = tuned("STG_NT_IN", 0);
    for_each_run(from, first, to.size(), [&](const std::byte* run, std::size_t at, std::size_t bytes) {
        copy_run(to.data() + at, run, bytes, how);
    });
}

void scatter(std::span<const std::byte> from, HostRows<std::byte> to, std::size_t first) {
    const std::size_t how = tuned("STG_NT_OUT", 0);
    for_each_run(to, first, from.size(), [&](std::byte* run, std::size_t at, std::size_t bytes) {
        copy_run(run, from.data() + at, bytes, how);
    });
}

HugePages::HugePages(std::span<std::byte> memory) {
    const std::size_t skipped = bytes_to_boundary(memory.data(), page_bytes);
    if (skipped >= memory.size()) return;
    first_ = memory.data() + skipped;
    size_ = (memory.size() - skipped - 1) / page_bytes + 1;
}

void HugePages::fault_in(std::size_t page) const {
    populate({first_ + page * page_bytes, 1});
}

void prefer_huge_pages([[maybe_unused]] std::span<std::byte> memory) {
#ifdef MADV_HUGEPAGE
    const std::span pages = whole_huge_pages(memory);
    if (!pages.empty()) madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
#endif
}

void prefault(std::span<std::byte> memory) {
    prefer_huge_pages(memory);
    const std::span pages = whole_huge_pages(memory);
    constexpr std::size_t page = HugePages::page_bytes;
    for_each_task(pages.size() / page,
                  [&](std::size_t index) { populate(pages.subspan(index * page, page)); });
}

}  // namespace clarion::detail
