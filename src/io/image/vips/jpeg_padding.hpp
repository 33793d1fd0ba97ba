#pragma once

#include "io/image/vips/input_file.hpp"

namespace clarion::io {

/// Covers padding between a JPEG's markers with the fill byte that the standard allows. libjpeg would warn of
/// it, and libvips cannot tell one warning from another. Passes over files of other formats.
void cover_jpeg_padding(InputFile& file);

}  // namespace clarion::io
