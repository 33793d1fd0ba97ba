#pragma once

// The chunks of a PNG that libvips passes over.

#include "io/image/vips/input_file.hpp"

namespace clarion::io {

/// More than 1 for an animation, of which libvips sees only a still picture.
std::uint64_t png_frame_count(InputFile& file);

/// Those that say what the samples mean: gamma, colour space, pixel size, position and calibration.
std::string png_chunks_to_keep(InputFile& file);

/// Their names, where they say more than other formats imply.
std::vector<ImagePart> png_parts(InputFile& file);

/// A PNG holds its orientation as EXIF, which its saver writes only for an image that has some.
void put_orientation_in_exif(const vips::VImage& header);

/// The start of a PNG with the size and metadata of `header`, which has no pixels and is given some. If a PNG
/// was read, the chunks that were kept of it take the place of libvips' own pixel size.
std::string png_before_pixels(const vips::VImage& header, const std::filesystem::path& name);

}  // namespace clarion::io
