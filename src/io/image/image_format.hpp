#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace clarion::io {

/// The formats that can be written. `pnm` is PGM or PPM, whichever fits.
enum class ImageFormat { png, jpeg, tiff, webp, pgm, ppm, pnm, pfm, radiance, exr };

inline constexpr std::string_view image_extensions =
    ".png, .jpg, .tif, .webp, .pgm, .ppm, .pnm, .pfm, .hdr or .exr";

/// By the extension, in any letter case.
std::optional<ImageFormat> image_format_of(const std::filesystem::path& path);

}  // namespace clarion::io
