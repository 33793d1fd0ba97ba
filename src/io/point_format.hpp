#pragma once

#include <filesystem>
#include <vector>

namespace clarion::io {

/// Whether a file is for GDAL and not for the CSV reader, by its extension or else its first bytes.
bool is_gis_file(const std::filesystem::path& path);

/// The file and those that belong to it: a shapefile's companions, or a folder's data.
std::vector<std::filesystem::path> files_of(const std::filesystem::path& path);

}  // namespace clarion::io
