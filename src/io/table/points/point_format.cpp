#include "io/table/points/point_format.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

#include "base/text.hpp"
#include "io/table/text.hpp"

namespace clarion::io {

namespace fs = std::filesystem;

namespace {

/// Whether a text opens as a GIS format does. A name alone proves nothing: a table may have any.
bool has_gis_signature(const fs::path& path, std::string_view text) {
    std::string start = base::lowercase(std::string(base::without_byte_order_mark(text)));
    std::erase_if(start, [](char c) { return c == ' ' || c == '\t' || is_line_end(c); });
    const auto has = [&start](std::string_view mark) { return start.find(mark) != std::string::npos; };
    const bool is_json =
        (start.starts_with("{\"") || start.starts_with("[{\"") || start.starts_with("\x1e{")) && has("\":");
    // Without the names of fields, a GMT file is a plain table under comments.
    const bool is_gmt = start.starts_with("#@vgmt") && has("#@n");
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> openings{
        {{".kml .gml .gpx .vrt", "<"},
         {".mif", "version"},
         {".dxf", "0section"},
         {".dxf", "999"},
         {".gxt", "//"},
         {".e00", "exp"}}};
    return is_json || start == "{}" || (is_gmt && has_extension(path, ".gmt")) ||
           start.starts_with("<?xml") || start.starts_with("!table") ||
           std::ranges::any_of(openings, [&](const auto& format) {
               return has_extension(path, format.first) && start.starts_with(format.second);
           });
}

}  // namespace

bool is_gis_file(const fs::path& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) return true;
    if (!fs::is_regular_file(path, error) || has_extension(path, ".csv .tsv .txt")) return false;
    std::array<char, 4096> block{};
    std::ifstream file(path, std::ios::binary);
    file.read(block.data(), block.size());
    const std::string_view start(block.data(), static_cast<std::size_t>(file.gcount()));
    const bool is_binary = start.substr(0, 512).find('\0') != std::string_view::npos && !is_utf16(start);
    return is_binary || has_gis_signature(path, start);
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
