#pragma once

#include "io/gis/gis.hpp"

namespace clarion::io::gdal {

std::unique_ptr<GridWriter> create_geotiff(const std::filesystem::path& path, const Raster& raster,
                                           const std::filesystem::path& name);

}  // namespace clarion::io::gdal
