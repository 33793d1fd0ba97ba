#pragma once

#include "intercept/command.hpp"

namespace clarion::checks::uninit {

/// Where an image's pixels lie among the WrittenBytes of its storage. Over a buffer those are the buffer's;
/// an image with memory of its own has one for each pixel.
struct PixelLayout {
    /// Packed, for an image with memory of its own.
    static PixelLayout packed(const intercept::Memory& image) {
        return {0, {1, image.pixels[0], image.pixels[0] * image.pixels[1]}};
    }

    static PixelLayout over_buffer(const intercept::Memory& image, const cl_image_desc& given) {
        const auto or_else = [](std::size_t pitch, std::size_t least) { return pitch != 0 ? pitch : least; };
        const std::size_t row = or_else(given.image_row_pitch, image.pixels[0] * image.pixel_size);
        if (image.shape == CL_MEM_OBJECT_IMAGE1D_ARRAY)
            return {image.offset, {image.pixel_size, or_else(given.image_slice_pitch, row), 0}};
        return {image.offset,
                {image.pixel_size, row, or_else(given.image_slice_pitch, row * image.pixels[1])}};
    }

    /// The same pixels as a rectangle of bytes, counted from `offset`.
    [[nodiscard]] intercept::MemoryUse as_bytes(intercept::MemoryUse pixels) const {
        pixels.shape = intercept::MemoryUse::Shape::rectangle;
        pixels.origin[0] *= steps[0];
        pixels.region[0] *= steps[0];
        pixels.row_pitch = steps[1];
        pixels.slice_pitch = steps[2];
        return pixels;
    }

    std::size_t offset = 0;
    std::array<std::size_t, 3> steps{};
};

}  // namespace clarion::checks::uninit
