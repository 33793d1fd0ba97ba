#include "tools/profile/digest.hpp"

#include <algorithm>
#include <cstring>

namespace clarion::tools::profile {

using intercept::Gatherer;
using intercept::HostSpan;

namespace {

/// Calls `visit(address, length)` for the parts of rows that make up `length` bytes from `offset`.
template <class Visit>
void for_each_part(const HostSpan& span, std::size_t offset, std::size_t length, Visit visit) {
    const std::size_t row_bytes = span.region[0];
    for (const std::size_t end = offset + length; offset < end;) {
        const std::size_t row = offset / row_bytes;
        const std::size_t column = offset % row_bytes;
        const std::size_t part = std::min(row_bytes - column, end - offset);
        visit(intercept::from_word<char*>(span.begin + row / span.region[1] * span.slice_pitch +
                                          row % span.region[1] * span.row_pitch + column),
              part);
        offset += part;
    }
}

void gather(Gatherer& gatherer, const HostSpan& span, std::size_t offset, std::size_t length) {
    for_each_part(span, offset, length,
                  [&](char* address, std::size_t part) { gatherer.add(address, part); });
}

}  // namespace

std::optional<Sample> sample_of(const HostSpan& span, Validity validity) {
    constexpr std::size_t pieces = 8;
    constexpr std::size_t piece = 64;
    constexpr std::size_t period = 16;  // Of a uniform array, whose pieces then look alike.
    std::array<char, pieces * piece> bytes{};
    const std::size_t size = bytes_in(span);
    Gatherer gatherer(bytes.data(), validity);
    if (size <= bytes.size()) {
        gather(gatherer, span, 0, size);
    } else {
        for (std::size_t index = 0; index < pieces; ++index)
            gather(gatherer, span, (size - piece) * index / (pieces - 1) / period * period, piece);
    }
    if (!gatherer.finish()) return std::nullopt;
    const std::string_view all(bytes.data(), std::min(size, bytes.size()));
    const bool is_uniform = all.size() <= period || all.starts_with(all.substr(period));
    return Sample{mix(std::hash<std::string_view>{}(all), size), size <= bytes.size(), is_uniform,
                  !is_uniform && size >= bytes.size()};
}

std::optional<std::uint64_t> hash_of(const HostSpan& span, Validity validity) {
    const std::size_t size = bytes_in(span);
    std::string chunk(std::min<std::size_t>(size, 1 << 16), '\0');
    std::uint64_t hash = size;
    for (std::size_t offset = 0; offset < size; offset += chunk.size()) {
        chunk.resize(std::min(chunk.size(), size - offset));
        Gatherer gatherer(chunk.data(), validity);
        gather(gatherer, span, offset, chunk.size());
        if (!gatherer.finish()) return std::nullopt;
        hash = mix(hash, std::hash<std::string>{}(chunk));
    }
    return hash;
}

bool holds_at(const HostSpan& span, std::size_t offset, std::string_view bytes) {
    bool is_same = true;
    for_each_part(span, offset, bytes.size(), [&](const char* address, std::size_t part) {
        is_same = is_same && std::memcmp(address, bytes.data(), part) == 0;
        bytes.remove_prefix(part);
    });
    return is_same;
}

}  // namespace clarion::tools::profile
