#pragma once

#include "io/gis/gis.hpp"

class OGRSpatialReference;

namespace clarion::io::gdal {

Crs find_crs(const std::string& definition);

/// GeoPackage's placeholders for an undefined one give nothing.
std::optional<Crs> layer_crs(const OGRSpatialReference* system);

bool same_crs(const Crs& first, const Crs& second);

/// Whether both put the grid at the same place, whatever they call their parts.
bool agree_on(const Crs& first, const Crs& second, const Grid& grid);

void transform(const Crs& from, const Crs& to, std::span<double> places, std::size_t dimensions);

}  // namespace clarion::io::gdal
