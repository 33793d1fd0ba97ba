#pragma once

#include "io/gis/gis.hpp"

class OGRSpatialReference;

namespace clarion::io::gdal {

// The entries of Gis.
Crs find_crs(const std::string& definition);
bool same_crs(const Crs& first, const Crs& second);
void transform(const Crs& from, const Crs& to, std::span<double> places, std::size_t dimensions);
std::unique_ptr<PointLayer> open_layer(const std::filesystem::path& path, const LayerChoice& choice);
Polygons read_polygons(const std::filesystem::path& path);
RasterFrame read_frame(const std::filesystem::path& path);
Feature read_wkt(const std::string& text);
std::unique_ptr<GridWriter> create_geotiff(const std::filesystem::path& path, const Raster& raster,
                                           const std::filesystem::path& name);

/// GeoPackage's placeholders for an undefined one give nothing.
std::optional<Crs> layer_crs(const OGRSpatialReference* system);

/// Whether both put the grid at the same place, whatever they call their parts.
bool agree_on(const Crs& first, const Crs& second, const Grid& grid);

}  // namespace clarion::io::gdal
