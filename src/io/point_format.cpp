#include "io/point_format.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

#include "runtime/text.hpp"

namespace clarion::io {

namespace fs = std::filesystem;

namespace {

bool has_extension(const fs::path& path, std::string_view extensions) {
    const std::vector<std::string> listed = detail::split(extensions, " ");
    return std::ranges::count(listed, detail::lowercase(path.extension())) != 0;
}

/// Binary, JSON, XML or MapInfo's header.
bool starts_unlike_csv(const fs::path& path) {
    std::array<char, 512> block{};
    std::ifstream file(path, std::ios::binary);
    file.read(block.data(), block.size());
    const std::string_view bytes(block.data(), static_cast<std::size_t>(file.gcount()));
    const std::string start = detail::trim(bytes);
    return bytes.find('\0') != std::string_view::npos || start.find_first_of("{\x1e") == 0 ||
           start.starts_with("<?xml") || start.starts_with("!table");
}

}  // namespace

bool is_gis_file(const fs::path& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) return true;
    if (!fs::is_regular_file(path, error) || has_extension(path, ".csv .tsv .txt")) return false;
    return has_extension(path, ".gpkg .shp .geojson .json .kml .gml .gpx .mif .dxf .gmt .gxt .e00 .vrt") ||
           starts_unlike_csv(path);
}

std::vector<fs::path> files_of(const fs::path& path) {
    std::vector<fs::path> files{path};
    if (!is_gis_file(path)) return files;
    std::error_code error;
    const bool is_folder = fs::is_directory(path, error);
    constexpr std::string_view companions =
        ".shp .shx .dbf .prj .cpg .qix .sbn .sbx .tab .dat .map .id .ind .mif .mid .xsd .gfs .gpkg-wal";
    for (const fs::path& file :
         fs::directory_iterator(is_folder ? path : fs::absolute(path).parent_path(), error)) {
        const bool is_companion = file.stem() == path.stem() && has_extension(file, companions);
        // A folder of shapefiles is also where results are kept; a geodatabase is not.
        if (is_folder ? has_extension(path, ".gdb") || has_extension(file, companions) : is_companion) {
            files.push_back(file);
        }
    }
    return files;
}

}  // namespace clarion::io
