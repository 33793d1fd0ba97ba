#pragma once

#include "io/gis.hpp"

namespace clarion::io::gdal {

std::unique_ptr<PointLayer> open_layer(const std::filesystem::path& path, const LayerChoice& choice);

}  // namespace clarion::io::gdal
