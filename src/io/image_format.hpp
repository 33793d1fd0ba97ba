#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace clarion::io {

/// The formats that can be written. Each holds 8-bit pixels without a palette.
enum class ImageFormat { png, jpeg, tiff, webp, pgm, ppm };

inline constexpr std::string_view image_extensions = ".png, .jpg, .tif, .webp, .pgm or .ppm";

/// By the extension, in any letter case.
std::optional<ImageFormat> image_format_of(const std::filesystem::path& path);

}  // namespace clarion::io
