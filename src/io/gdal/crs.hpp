#pragma once

#include "io/gis.hpp"

class OGRSpatialReference;

namespace clarion::io::gdal {

Crs find_crs(const std::string& definition);

/// The horizontal part of a layer's system. GeoPackage's placeholders for an undefined one give nothing.
std::optional<Crs> layer_crs(const OGRSpatialReference* system);

bool same_crs(const Crs& first, const Crs& second);

void transform(const Crs& from, const Crs& to, std::span<double> places, std::size_t dimensions);

}  // namespace clarion::io::gdal
