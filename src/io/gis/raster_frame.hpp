#pragma once

#include "io/gis/gis.hpp"

namespace clarion::io::gdal {

/// An Error for a raster that has no georeferencing, or is not north-up.
RasterFrame read_frame(const std::filesystem::path& path);

}  // namespace clarion::io::gdal
