#include "io/image/vips/png_pixels.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <new>
#include <vector>

#include "io/image/vips/deflate_runs.hpp"

namespace clarion::io {

namespace {

using Bytes = std::vector<std::uint8_t>;

enum class PngFilter : std::uint8_t { none = 0, sub = 1, up = 2, paeth = 4 };

/// In 16 bits and without branches, so that the compiler makes vectors of it.
std::uint8_t paeth_predictor(std::uint8_t left, std::uint8_t above, std::uint8_t corner) {
    const auto distance = [](int difference) {
        return std::max(static_cast<std::int16_t>(difference), static_cast<std::int16_t>(-difference));
    };
    const std::int16_t from_left = distance(above - corner);
    const std::int16_t from_above = distance(left - corner);
    const std::int16_t from_corner = distance(left + above - 2 * corner);
    const std::uint8_t other = from_above <= from_corner ? above : corner;
    return from_left <= std::min(from_above, from_corner) ? left : other;
}

/// Filters work on like bytes of like samples, so the order of those bytes can wait until afterwards.
void filter_row(const PngRows& rows, std::size_t y, PngFilter filter, std::uint8_t* __restrict out) {
    const std::size_t length = rows.above.size();
    const std::size_t step = rows.pixel_bytes;
    const auto* row = reinterpret_cast<const std::uint8_t*>(rows.bytes.data()) + y * length;
    const auto* above = y == 0 ? reinterpret_cast<const std::uint8_t*>(rows.above.data()) : row - length;
    const auto subtract = [&](auto predict) {
        for (std::size_t i = 0; i < step; ++i) out[i] = row[i] - predict(0, above[i], 0);
        for (std::size_t i = step; i < length; ++i)
            out[i] = row[i] - predict(row[i - step], above[i], above[i - step]);
    };
    using Byte = std::uint8_t;
    switch (filter) {
        case PngFilter::none: std::copy_n(row, length, out); break;
        case PngFilter::sub: subtract([](Byte left, Byte /*up*/, Byte /*corner*/) { return left; }); break;
        case PngFilter::up: subtract([](Byte /*left*/, Byte up, Byte /*corner*/) { return up; }); break;
        case PngFilter::paeth:
            subtract([](Byte left, Byte up, Byte corner) { return paeth_predictor(left, up, corner); });
    }
    if (rows.sample_bytes == 2 && std::endian::native == std::endian::little) {
        for (std::size_t i = 0; i < length; i += 2) std::swap(out[i], out[i + 1]);
    }
}

/// The one that leaves the least entropy in a few of the rows.
PngFilter best_filter(const PngRows& rows) {
    constexpr std::size_t stride = 32;
    const std::size_t height = rows.bytes.size() / rows.above.size();
    Bytes filtered(rows.above.size());
    const auto entropy = [&](PngFilter filter) {
        std::array<std::size_t, 256> counts{};
        for (std::size_t y = std::min(height, stride) / 2; y < height; y += stride) {
            filter_row(rows, y, filter, filtered.data());
            for (const std::uint8_t byte : filtered) ++counts[byte];
        }
        double bits = 0;  // Less a constant.
        for (const std::size_t count : counts)
            bits -= static_cast<double>(count) * std::log2(std::max(static_cast<double>(count), 1.0));
        return std::pair{bits, filter};
    };
    return std::min({entropy(PngFilter::none), entropy(PngFilter::sub), entropy(PngFilter::up),
                     entropy(PngFilter::paeth)})
        .second;
}

/// Ends on a whole byte, so that other blocks can follow.
std::string deflate_matches(std::span<std::uint8_t> bytes) {
    constexpr int level = 4;
    constexpr std::size_t flush_bytes = 16;
    std::string blocks(deflateBound(nullptr, bytes.size()) + flush_bytes, '\0');
    z_stream stream{};
    if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
    stream.next_in = bytes.data();
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(blocks.data());
    stream.avail_out = static_cast<uInt>(blocks.size());
    deflate(&stream, Z_SYNC_FLUSH);
    blocks.resize(stream.total_out);
    deflateEnd(&stream);
    return blocks;
}

/// A photograph repeats little but runs of one byte, and to look for more takes ten times as long. Text and
/// drawings shrink to a quarter by it.
std::string deflate_blocks(std::span<std::uint8_t> bytes) {
    constexpr std::size_t sample_bytes = 32'768;
    if (bytes.size() <= 4 * sample_bytes)
        return std::ranges::min({deflate_matches(bytes), deflate_runs(bytes)}, {}, &std::string::size);
    // A page may have a picture in one place, and text in the others.
    for (const std::size_t eighths : {1U, 4U, 7U}) {
        const auto sample = bytes.subspan((bytes.size() - sample_bytes) * eighths / 8, sample_bytes);
        if (5 * deflate_matches(sample).size() < 4 * deflate_runs(sample).size())
            return deflate_matches(bytes);
    }
    return deflate_runs(bytes);
}

}  // namespace

PngPiece deflate_rows(const PngRows& rows) {
    const std::size_t length = rows.above.size();
    const std::size_t height = rows.bytes.size() / length;
    const PngFilter filter = best_filter(rows);
    Bytes filtered(height * (1 + length));
    for (std::size_t y = 0; y < height; ++y) {
        filtered[y * (1 + length)] = static_cast<std::uint8_t>(filter);
        filter_row(rows, y, filter, &filtered[y * (1 + length) + 1]);
    }
    return {png_chunk("IDAT", deflate_blocks(filtered)),
            static_cast<std::uint32_t>(adler32_z(1, filtered.data(), filtered.size())), filtered.size()};
}

std::string png_chunk(std::string_view type, std::string_view data) {
    std::string chunk = big_endian(data.size());
    chunk.reserve(data.size() + 12);
    chunk.append(type).append(data);
    chunk += big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()) + 4, chunk.size() - 4));
    return chunk;
}

std::string big_endian(std::uint64_t number) {
    std::string bytes;
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
    return bytes;
}

}  // namespace clarion::io
