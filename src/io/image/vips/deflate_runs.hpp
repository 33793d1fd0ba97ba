#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace clarion::io {

/// Deflate blocks (RFC 1951) whose only matches are runs of one byte, as zlib's Z_RLE makes them in four
/// times the time. None is final, and they end on a whole byte, so that others can follow.
std::string deflate_runs(std::span<const std::uint8_t> bytes);

}  // namespace clarion::io
