#include "io/image/sidecars.hpp"

#include <algorithm>
#include <fstream>

#include "base/text.hpp"
#include "io/image/codecs.hpp"
#include "io/image/spool.hpp"

namespace clarion::io {

namespace {

namespace fs = std::filesystem;

using Endings = std::vector<std::string>;

/// Those of `start` + ending that exist, with the ending in small letters or in capitals.
std::vector<fs::path> files_named(const fs::path& start, const Endings& endings) {
    std::vector<fs::path> files;
    for (const std::string& small : endings) {
        std::string capitals = small;
        for (char& letter : capitals)
            letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        for (const std::string& ending : {small, capitals}) {
            std::error_code unreadable;
            if (fs::path file = fs::path(start) += ending; fs::is_regular_file(file, unreadable))
                files.push_back(std::move(file));
        }
    }
    return files;
}

/// For map.tif: map.tfw, map.tifw and map.wld.
std::vector<fs::path> world_files(const fs::path& image) {
    const std::string extension = base::lowercase(image.extension().string());
    Endings endings{".wld"};
    if (extension.size() > 2) {
        endings.push_back({'.', extension[1], extension.back(), 'w'});
        endings.push_back(extension + 'w');
    }
    return files_named(fs::path(image).replace_extension(), endings);
}

/// As map.tif and map.png share map.wld.
bool serves_another_image(const fs::path& world_file, const fs::path& image) {
    const Endings images{".tif", ".tiff", ".png", ".jpg", ".jpeg", ".jp2", ".gif", ".bmp", ".webp", ".jpe",
                         ".j2k", ".pgm",  ".ppm", ".pnm", ".pbm",  ".exr", ".ecw", ".sid", ".ntf"};
    return std::ranges::any_of(
        files_named(fs::path(image).replace_extension(), images), [&](const fs::path& other) {
            return !fs::equivalent(other, image) && std::ranges::count(world_files(other), world_file) != 0;
        });
}

/// For map.tif: map.aux, as Erdas and ArcGIS name it. TeX has files of that name too.
std::vector<fs::path> erdas_aux_files(const fs::path& image) {
    std::vector<fs::path> files = files_named(fs::path(image).replace_extension(), {".aux"});
    std::erase_if(files, [](const fs::path& file) {
        return !std::ifstream(file) || !start_of_file(file).starts_with("EHFA_HEADER_TAG");
    });
    return files;
}

}  // namespace

bool has_world_file(const fs::path& image) {
    return !world_files(image).empty();
}

bool has_mask_file(const fs::path& image) {
    return !files_named(image, {".msk"}).empty();
}

bool has_sidecars(const fs::path& image) {
    return !files_named(image, {".aux.xml", ".aux"}).empty() || has_world_file(image) ||
           has_mask_file(image) || !erdas_aux_files(image).empty() ||
           !files_named(fs::path(image).replace_extension(), {".tab", ".rpb", "_rpc.txt"}).empty();
}

std::vector<fs::path> sidecars_named_after(const fs::path& image) {
    return files_named(image,
                       {".aux.xml", ".aux", ".ovr", ".ovr.aux.xml", ".msk", ".msk.aux.xml", ".msk.ovr"});
}

std::vector<fs::path> stale_sidecars(const fs::path& image) {
    std::vector<fs::path> files = sidecars_named_after(image);
    for (const fs::path& file : erdas_aux_files(image)) {
        if (is_built(RasterCodecs::module) && load<RasterCodecs>().owner_of_aux(file) == image.filename())
            files.push_back(file);
    }
    if (std::error_code absent; !fs::is_regular_file(image, absent)) return files;
    for (const fs::path& file : world_files(image)) {
        if (!serves_another_image(file, image)) files.push_back(file);
    }
    return files;
}

}  // namespace clarion::io
