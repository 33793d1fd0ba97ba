#pragma once

#include "io/gis/gis.hpp"

namespace clarion::io::gdal {

std::unique_ptr<PointLayer> open_layer(const std::filesystem::path& path, const LayerChoice& choice);

Feature read_wkt(const std::string& text);

}  // namespace clarion::io::gdal
