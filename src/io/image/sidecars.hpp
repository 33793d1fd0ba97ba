#pragma once

// The files that GIS programs keep beside a raster.

#include <filesystem>
#include <vector>

namespace clarion::io {

/// Whether one of them may place the image, or give its nodata value, scale or mask.
bool has_sidecars(const std::filesystem::path& image);

bool has_world_file(const std::filesystem::path& image);
bool has_mask_file(const std::filesystem::path& image);

/// Those whose names add to the image's whole name, and so can be no other image's.
std::vector<std::filesystem::path> sidecars_named_after(const std::filesystem::path& image);

/// Those that must go when an image is written to this name: the overviews, statistics and mask of an
/// earlier one. If that is still there, its world file too, unless another image shares it.
std::vector<std::filesystem::path> stale_sidecars(const std::filesystem::path& image);

}  // namespace clarion::io
