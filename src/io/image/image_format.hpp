#pragma once

#include <algorithm>
#include <array>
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

inline bool starts_as_tiff(std::string_view bytes) {
    using namespace std::string_view_literals;
    const std::array signatures{"II*\0"sv, "II+\0"sv, "MM\0*"sv, "MM\0+"sv};
    return std::ranges::count(signatures, bytes.substr(0, 4)) != 0;
}

inline bool starts_as_exr(std::string_view bytes) {
    return bytes.starts_with("\x76\x2f\x31\x01");
}

inline bool starts_as_jp2(std::string_view bytes) {
    const bool is_bare_codestream = bytes.starts_with("\xff\x4f\xff\x51");
    return is_bare_codestream || (bytes.size() > 8 && bytes.substr(4, 4) == "jP  ");
}

}  // namespace clarion::io
