#include "io/image/sidecars.hpp"

#include <algorithm>

#include "runtime/text.hpp"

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
            if (fs::path file = start.string() + ending; fs::is_regular_file(file, unreadable))
                files.push_back(std::move(file));
        }
    }
    return files;
}

/// For map.tif: map.tfw, map.tifw and map.wld.
std::vector<fs::path> world_files(const fs::path& image) {
    const std::string extension = detail::lowercase(image.extension().string());
    Endings endings{".wld"};
    if (extension.size() > 2) {
        endings.push_back({'.', extension[1], extension.back(), 'w'});
        endings.push_back(extension + 'w');
    }
    return files_named(fs::path(image).replace_extension(), endings);
}

/// As map.tif and map.png share map.wld.
bool serves_another_image(const fs::path& world_file, const fs::path& image) {
    const Endings images{".tif", ".tiff", ".png", ".jpg", ".jpeg", ".jp2", ".gif", ".bmp", ".webp"};
    return std::ranges::any_of(
        files_named(fs::path(image).replace_extension(), images), [&](const fs::path& other) {
            return !fs::equivalent(other, image) && std::ranges::count(world_files(other), world_file) != 0;
        });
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
           has_mask_file(image) ||
           !files_named(fs::path(image).replace_extension(), {".tab", ".rpb", "_rpc.txt"}).empty();
}

std::vector<fs::path> stale_sidecars(const fs::path& image) {
    std::vector<fs::path> files =
        files_named(image, {".aux.xml", ".aux", ".ovr", ".ovr.aux.xml", ".msk", ".msk.aux.xml", ".msk.ovr"});
    if (std::error_code absent; !fs::is_regular_file(image, absent)) return files;
    for (const fs::path& file : world_files(image)) {
        if (!serves_another_image(file, image)) files.push_back(file);
    }
    return files;
}

}  // namespace clarion::io
