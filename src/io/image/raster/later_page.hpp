#pragma once

#include "io/image/raster/decoder.hpp"

namespace clarion::io::raster {

/// Opens a TIFF as if this page were its first. Asked for it by number or by place, GDAL would pass through
/// every directory, which for each of 3,000 pages comes to 45 seconds.
Dataset open_later_page(const ImageSource& source, const TiffPage& page);

}  // namespace clarion::io::raster
