#pragma once

#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/text.hpp"

namespace clarion::io {

/// `extensions` are in lower case, with spaces between them.
inline bool has_extension(const std::filesystem::path& path, std::string_view extensions) {
    const std::vector<std::string> listed = base::split(extensions, " ");
    return std::ranges::count(listed, base::lowercase(path.extension().string())) != 0;
}

/// Whether a file is for GDAL and not for the CSV reader, by its first bytes.
bool is_gis_file(const std::filesystem::path& path);

/// The file and those that belong to it: a shapefile's companions, or a folder's data.
std::vector<std::filesystem::path> files_of(const std::filesystem::path& path);

}  // namespace clarion::io
