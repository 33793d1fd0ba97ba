#pragma once

#include <gdal_priv.h>

#include <array>

#include "io/image/codecs.hpp"

namespace clarion::io::raster {

/// The facts of a raster's samples, with no metadata. Throws an Error for a type that cannot be filtered.
ImageFacts facts_of_grid(GDALDataset& raster, const std::filesystem::path& name);

/// Adds the raster's nodata value and mask. Unless `has_own_samples`, the page's are others, such as a
/// palette's colours.
void find_missing_samples(GDALDataset& raster, bool has_own_samples, bool may_have_mask, ImageFacts& page);

/// Of a sample as it is stored.
int bits_of(GDALDataset& raster);

/// What stands for each value of the first band.
using Palette = std::vector<std::array<std::uint8_t, 3>>;

/// Its colour table, or else for fewer than 8 bits the greys from black to white; empty if it has neither.
Palette palette_of(GDALDataset& raster);

}  // namespace clarion::io::raster
