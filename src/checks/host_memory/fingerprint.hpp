#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>
#include <string>

#include "intercept/gatherer.hpp"
#include "intercept/host_spans.hpp"

namespace clarion::checks::host_memory {

/// A hash of the rows of a span, without what lies between them. So that a long run pays little, turn n (from
/// 1) reads only 16 MiB / n² of them, down to 4 KiB: evenly spread pieces, and other ones each turn.
/// Nothing if one of them cannot be read.
inline std::optional<std::size_t> fingerprint(const intercept::HostSpan& span, std::size_t turn,
                                              intercept::Validity validity = intercept::Validity::doubtful) {
    constexpr std::size_t piece = 256;
    const std::size_t budget = std::max<std::size_t>((std::size_t{16} << 20) / turn / turn, 4096);
    const auto [row_bytes, rows, slices] = span.region;
    const std::size_t row_pieces = (row_bytes + piece - 1) / piece;
    const std::size_t step = (row_bytes * rows * slices + budget - 1) / budget;
    const std::size_t pieces = row_pieces * rows * slices;
    std::size_t hash = 0;
    std::string chunk;
    for (std::size_t index = turn % step; index < pieces;) {
        chunk.resize(std::min<std::size_t>(budget, 64 << 10));
        intercept::Gatherer gatherer(chunk.data(), validity);
        std::size_t filled = 0;
        for (; index < pieces && filled + piece <= chunk.size(); index += step) {
            const std::size_t row = index / row_pieces;
            const std::size_t column = index % row_pieces * piece;
            const std::uintptr_t at =
                span.begin + row / rows * span.slice_pitch + row % rows * span.row_pitch + column;
            const std::size_t length = std::min(piece, row_bytes - column);
            gatherer.add(std::bit_cast<char*>(at), length);
            filled += length;
        }
        if (!gatherer.finish()) return std::nullopt;
        chunk.resize(filled);
        hash = hash * 31 + std::hash<std::string>{}(chunk);
    }
    return hash;
}

}  // namespace clarion::checks::host_memory
