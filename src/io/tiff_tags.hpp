#pragma once

#include <filesystem>
#include <optional>

namespace clarion::io {

/// What a TIFF file says of itself, and libvips does not pass on.
struct TiffTags {
    int pages = 1;  ///< Without overviews and masks.
    bool last_band_is_alpha = false;
    bool has_mask = false;
    bool is_georeferenced = false;
};

/// Nothing for a pipe, which cannot be read twice.
std::optional<TiffTags> read_tiff_tags(const std::filesystem::path& path);

/// Marks a file's extra bands as data; libvips marks them as alpha. False if the file cannot be changed.
[[nodiscard]] bool unmark_tiff_alpha(const std::filesystem::path& path);

}  // namespace clarion::io
