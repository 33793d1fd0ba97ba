#pragma once

// Filters and deflates a PNG's rows, in pieces that do not depend on one another.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace clarion::io {

/// Packed rows, with their samples in the host's byte order.
struct PngRows {
    std::span<const std::byte> bytes;
    std::span<const std::byte> above;  ///< The row before them, or zeros.
    std::size_t pixel_bytes;
    std::size_t sample_bytes;
};

struct PngPiece {
    std::string chunk;    ///< An IDAT chunk of deflate blocks, none of them final.
    std::uint32_t adler;  ///< The checksum of what they inflate to,
    std::size_t size;     ///< and its size.
};

PngPiece deflate_rows(const PngRows& rows);

/// With its length and checksum.
std::string png_chunk(std::string_view type, std::string_view data);

/// In four bytes.
std::string big_endian(std::uint64_t number);

}  // namespace clarion::io
