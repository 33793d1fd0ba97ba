#pragma once

// Between libvips' headers and ImageFacts.

#include "io/image/vips/input_file.hpp"

namespace clarion::io {

/// Throws an Error for samples that cannot be filtered, and for several frames.
ImageFacts facts_of_header(const vips::VImage& header, InputFile& file);

/// With no pixels, and of a kind that savers take without converting them.
vips::VImage header_of(const ImageFacts& facts, ImageFormat format);

/// libvips packs Colours::lab8 as L, a, b and a byte that TIFF has no place for. These work in place.
void widen_lab8(std::byte* pixels, std::size_t count);
void pack_lab8(std::vector<std::byte>& pixels);

}  // namespace clarion::io
