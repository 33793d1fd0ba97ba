// libvips deflates on one core, which takes longer than all the rest of a blur. So it gives only the chunks
// before the pixels, and those are deflated in pieces, side by side.

#include <deque>
#include <future>
#include <thread>

#include "base/file_error.hpp"
#include "io/image/vips/codec.hpp"
#include "io/image/vips/fields.hpp"
#include "io/image/vips/png_chunks.hpp"
#include "io/image/vips/png_pixels.hpp"

#include <zlib.h>

namespace clarion::io {

namespace {

constexpr std::size_t png_piece_bytes = std::size_t{2} << 20U;

/// Enough for the cores to work on while the next rows are decoded, unless single rows are huge.
std::size_t most_pending(std::size_t piece_bytes) {
    const std::size_t pieces = std::clamp(std::thread::hardware_concurrency(), 8U, 16U);
    return std::clamp<std::size_t>(2 * pieces * png_piece_bytes / piece_bytes, 1, pieces);
}

class PngEncoder final : public Encoder {
public:
    PngEncoder(vips::VImage header, Destination destination)
        : header_(std::move(header)), destination_(std::move(destination)) {}

    void write(std::vector<std::byte> rows) override {
        const std::size_t length = row_bytes(header_);
        if (last_row_.empty()) start();
        const auto block = std::make_shared<const std::vector<std::byte>>(std::move(rows));
        const std::size_t height = block->size() / length;
        const std::size_t pieces = std::clamp<std::size_t>(block->size() / png_piece_bytes, 1, height);
        for (std::size_t piece = 0; piece < pieces; ++piece) {
            const std::size_t top = height * piece / pieces;
            const auto bytes =
                std::span(*block).subspan(top * length, (height * (piece + 1) / pieces - top) * length);
            while (pending_.size() >= most_pending(bytes.size())) put_piece();
            pending_.push_back(std::async(std::launch::async | std::launch::deferred,
                                          [block, bytes, above = last_row_, pixel = length / header_.width(),
                                           sample = sample_bytes(header_)] {
                                              return deflate_rows({bytes, above, pixel, sample});
                                          }));
            std::ranges::copy(bytes.last(length), last_row_.begin());
        }
    }

    std::vector<std::string> finish() override {
        while (!pending_.empty()) put_piece();
        constexpr std::string_view empty_final_block{"\x03\x00", 2};
        put(png_chunk("IDAT", std::string(empty_final_block) + big_endian(adler_)) + png_chunk("IEND", ""));
        file_.close();
        if (!file_) base::fail_to("write", destination_.name);
        return {};
    }

private:
    void start() {
        constexpr std::string_view zlib_header = "\x78\x5e";
        const std::string chunks = png_before_pixels(header_, destination_.name);
        last_row_.resize(row_bytes(header_));
        file_.open(destination_.path, std::ios::binary);
        put(chunks + png_chunk("IDAT", zlib_header));
    }

    void put_piece() {
        const PngPiece piece = pending_.front().get();
        pending_.pop_front();
        adler_ = adler32_combine(adler_, piece.adler, static_cast<z_off_t>(piece.size));
        put(piece.chunk);
    }

    void put(std::string_view bytes) {
        if (!file_.write(bytes.data(), std::ssize(bytes))) base::fail_to("write", destination_.name);
    }

    vips::VImage header_;
    Destination destination_;
    std::ofstream file_;
    std::vector<std::byte> last_row_;
    uLong adler_ = 1;
    std::deque<std::future<PngPiece>> pending_;
};

}  // namespace

std::unique_ptr<Encoder> png_encoder(const vips::VImage& header, const Destination& destination) {
    return std::make_unique<PngEncoder>(header, destination);
}

}  // namespace clarion::io
