#include "replay/rgba_image.hpp"

#include <CL/cl_half.h>
#include <fmt/core.h>

#include <cstring>
#include <limits>

namespace clarion::replay {

RgbaImage::RgbaImage(const Context& context, const Storage& storage) : storage_(storage) {
    const base::ArrayLayout& layout = *storage.contents;
    const base::Shape shape = layout.scalar_shape();
    const DType sample = DType::of(layout.item.scalar);
    const std::size_t channels = shape.size() == 3 ? shape[2] : 1;
    if (shape.size() < 2 || shape.size() > 3 || channels > 4 || layout.byte_count() == 0 ||
        sample.size == 0 || sample.size > 4) {
        throw ArgumentError(
            fmt::format("an image2d_t is (height, width) or (height, width, 1 to 4 channels), of numbers of "
                        "up to 32 bits, but got {}",
                        layout.describe()));
    }
    sample_bytes_ = sample.size;
    pixel_bytes_ = channels * sample.size;
    const DType pixel{sample.scalar, 4 * sample.size};
    const bool is_normalised =
        storage.kind == Storage::Kind::normalised_image && sample.is_integer() && sample.size < 4;
    texture_ = context.texture({shape[1], shape[0]},
                               is_normalised ? PixelFormat::normalised(pixel) : PixelFormat::of(pixel));
}

void RgbaImage::restore() const {
    const base::Array& pixels = *storage_.contents;
    std::vector<std::byte> rgba(texture_.size_bytes());
    dispatch(pixels.item, [&]<class T>(T opaque) {
        const bool is_normalised = storage_.kind == Storage::Kind::normalised_image && std::is_integral_v<T>;
        opaque = is_normalised ? std::numeric_limits<T>::max() : T{1};
        if (pixels.item.scalar == Scalar::float16)
            opaque = static_cast<T>(cl_half_from_float(1, CL_HALF_RTE));
        for (std::size_t i = 0; i < pixels.bytes.size() / pixel_bytes_; ++i) {
            std::memcpy(&rgba[(4 * i + 3) * sample_bytes_], &opaque, sizeof opaque);
            std::memcpy(&rgba[4 * i * sample_bytes_], &pixels.bytes[i * pixel_bytes_], pixel_bytes_);
        }
    });
    texture_.write(rgba);
}

base::Array RgbaImage::download() const {
    const std::size_t count = texture_.shape().size();
    base::Array array{*storage_.contents, texture_.download<std::byte>()};
    for (std::size_t i = 0; i < count; ++i)
        std::memmove(&array.bytes[i * pixel_bytes_], &array.bytes[4 * i * sample_bytes_], pixel_bytes_);
    array.bytes.resize(count * pixel_bytes_);
    return array;
}

}  // namespace clarion::replay
