#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <string_view>

#include "intercept/host_spans.hpp"

namespace clarion::checks::host_memory {

/// A hash of the rows of a span, without what lies between them. So that a long run pays little, turn n (from
/// 1) reads only 16 MiB / n² of them, down to 4 KiB: evenly spread pieces, and other ones each turn.
inline std::size_t fingerprint(const intercept::HostSpan& span, std::size_t turn) {
    constexpr std::size_t piece = 256;
    const std::size_t budget = std::max<std::size_t>((std::size_t{16} << 20) / turn / turn, 4096);
    const auto [row_bytes, rows, slices] = span.region;
    const std::size_t row_pieces = (row_bytes + piece - 1) / piece;
    const std::size_t step = (row_bytes * rows * slices + budget - 1) / budget;
    std::size_t hash = 0;
    for (std::size_t index = turn % step; index < row_pieces * rows * slices; index += step) {
        const std::size_t row = index / row_pieces;
        const std::size_t column = index % row_pieces * piece;
        const std::uintptr_t at =
            span.begin + row / rows * span.slice_pitch + row % rows * span.row_pitch + column;
        hash = hash * 31 + std::hash<std::string_view>{}(
                               {std::bit_cast<const char*>(at), std::min(piece, row_bytes - column)});
    }
    return hash;
}

}  // namespace clarion::checks::host_memory
