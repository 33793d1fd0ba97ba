#pragma once

#include "io/gis/gis.hpp"

namespace clarion::io::gdal {

/// Those of the file's one layer that has any.
Polygons read_polygons(const std::filesystem::path& path);

}  // namespace clarion::io::gdal
