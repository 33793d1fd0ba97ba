#include "io/image/refusals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/file_error.hpp"

namespace clarion::io {

namespace {

constexpr double gibibyte = 1U << 30U;
constexpr int max_gibibytes = 64;
constexpr int max_gibibytes_whole = 4;
constexpr std::size_t max_long_row_mebibytes = 16;  // Above 4 GiB: codecs hold some hundreds of rows.

// Deflate reaches about 8,000 on a blank bitmap, and Zstandard about 30,000 on blank bytes.
constexpr double most_pixels_per_byte = 100'000;

std::string depth_in_words(DType depth) {
    return fmt::format("{}{}-bit{}", depth.is_signed_integer() ? "signed " : "", 8 * depth.size,
                       depth.is_floating() ? " float" : "");
}

/// Empty for a size that can be done.
std::string fault_of_size(const ImageFacts& page, std::uintmax_t file_bytes) {
    const auto height = static_cast<double>(page.shape.height);
    const double row_gibibytes = static_cast<double>(page.row_bytes()) / gibibyte;
    if (row_gibibytes * height <= max_gibibytes_whole) return "";
    if (row_gibibytes * height > max_gibibytes)
        return fmt::format("which is over the limit of {} GiB", max_gibibytes);
    if (page.rows_held >= page.shape.height)
        return fmt::format("which is over the limit of {} GiB for a file that is decoded whole",
                           max_gibibytes_whole);
    if (page.row_bytes() > max_long_row_mebibytes << 20U)
        return fmt::format("and a row is over the limit of {} MiB", max_long_row_mebibytes);
    if (row_gibibytes * static_cast<double>(page.rows_held) > max_gibibytes_whole)
        return fmt::format("and a strip or a row of tiles is over the limit of {} GiB", max_gibibytes_whole);
    if (static_cast<double>(page.shape.width) * height >
        most_pixels_per_byte * static_cast<double>(file_bytes))
        return fmt::format("which is over the limit of what {} bytes can hold", file_bytes);
    return "";
}

/// What a format can hold.
struct Capacity {
    std::string_view name;
    std::vector<DType> depths{dtype_of<std::uint8_t>};  ///< Empty for all.
    bool grey = true;
    bool colour = true;
    bool alpha = false;
    bool cmyk = false;
    bool metadata = false;
    bool any_white = false;
    std::size_t longest_side = 10'000'000;  // libvips' limit.
};

Capacity capacity_of(ImageFormat format) {
    const std::vector integers{dtype_of<std::uint8_t>, dtype_of<std::uint16_t>};
    const std::vector floats{dtype_of<float>};
    switch (format) {
        case ImageFormat::png: return {.name = "PNG", .depths = integers, .alpha = true, .metadata = true};
        case ImageFormat::jpeg:
            return {.name = "JPEG", .cmyk = true, .metadata = true, .longest_side = 65'500};
        case ImageFormat::webp:
            return {.name = "WebP", .grey = false, .alpha = true, .metadata = true, .longest_side = 16'383};
        case ImageFormat::pgm: return {.name = "PGM", .depths = integers, .colour = false, .any_white = true};
        case ImageFormat::ppm: return {.name = "PPM", .depths = integers, .grey = false, .any_white = true};
        case ImageFormat::pnm: return {.name = "PNM", .depths = integers, .any_white = true};
        case ImageFormat::pfm: return {.name = "PFM", .depths = floats};
        case ImageFormat::radiance: return {.name = "Radiance", .depths = floats, .grey = false};
        case ImageFormat::exr:
            return {.name = "OpenEXR", .depths = {dtype_of<float>, dtype_of<std::uint32_t>}, .alpha = true};
        case ImageFormat::tiff: break;
    }
    return {.name = "TIFF",
            .depths = {},
            .alpha = true,
            .cmyk = true,
            .metadata = true,
            .longest_side = std::numeric_limits<int>::max()};
}

bool is_lab(const ImageFacts& page) {
    return page.colours == Colours::lab || page.colours == Colours::lab8;
}

/// Which of the page's samples the format would change; empty if none.
std::string samples_changed(const ImageFacts& page, ImageFormat format) {
    const Capacity capacity = capacity_of(format);
    if (is_lab(page) && (format != ImageFormat::tiff || page.data_band()))
        return page.data_band() ? "Lab colours with further bands" : "Lab colours";
    // Radiance has floats' range, but only 8 bits of their precision.
    if ((!capacity.depths.empty() && std::ranges::count(capacity.depths, page.depth) == 0) ||
        (format == ImageFormat::radiance && !page.is_radiance)) {
        return fmt::format("{} samples", depth_in_words(page.depth));
    }
    if (!capacity.any_white && page.netpbm_white)
        return fmt::format("samples, which run up to {},", *page.netpbm_white);
    if (page.white_is_zero && page.depth == dtype_of<float> && format != ImageFormat::tiff)
        return "white-is-zero floats";
    if (page.colours == Colours::xyz && (format == ImageFormat::pfm || format == ImageFormat::exr))
        return "XYZ colours";
    return page.colours == Colours::cmyk && !capacity.cmyk ? "CMYK colours" : "";
}

/// What of the page the format has no place for; empty if it holds all.
std::string part_refused(const ImageFacts& page, ImageFormat format) {
    const Capacity capacity = capacity_of(format);
    if (std::string samples = samples_changed(page, format); !samples.empty()) return samples;
    if (!capacity.alpha && page.alpha_band) return "alpha channel";
    if (!capacity.colour && page.shape.channels >= 3) return "colours";
    if (!capacity.grey && page.shape.channels < 3) return "single grey channel";
    if (!capacity.metadata && !page.metadata.profile.empty()) return "colour profile";
    if (!capacity.metadata && page.metadata.orientation != 1) return "orientation";
    if (std::max(page.shape.width, page.shape.height) > capacity.longest_side)
        return fmt::format("{} x {} pixels", page.shape.width, page.shape.height);
    return "";
}

std::string formats_that_fit(const ImageFacts& page) {
    if (page.netpbm_white) return page.shape.channels == 1 ? ".pgm" : ".ppm";
    if (page.metadata.for_exr.has_value()) return ".tif or .exr";
    if (part_refused(page, ImageFormat::png).empty()) return ".png or .tif";
    return part_refused(page, ImageFormat::jpeg).empty() ? ".tif or .jpg" : ".tif";
}

/// Programs write 72 or 96 pixels to the inch where they know nothing.
bool is_measured(const Resolution& resolution) {
    return std::ranges::none_of(std::array{72.0, 96.0}, [&](double usual) {
        return std::abs(resolution.x * 25.4 - usual) < 0.5 && std::abs(resolution.y * 25.4 - usual) < 0.5;
    });
}

std::vector<std::string> parts_left_out(const ImageFacts& page, ImageFormat format) {
    std::vector<std::string> names;
    for (const ImagePart& part : page.metadata.parts) {
        if (part.kept_in != format) names.push_back(part.name);
    }
    const bool holds_metadata = capacity_of(format).metadata;
    if (page.metadata.has_camera_exif && (!holds_metadata || format == ImageFormat::tiff))
        names.emplace_back("EXIF data");
    if (!holds_metadata && !(page.metadata.xmp.empty() && page.metadata.iptc.empty()))
        names.emplace_back("XMP or IPTC data");
    const auto& resolution = page.metadata.resolution;
    if (resolution && is_measured(*resolution) && !holds_metadata) names.emplace_back("pixel size");
    if (page.alpha_band && format != ImageFormat::tiff &&
        page.is_premultiplied != (format == ImageFormat::exr))
        names.emplace_back(page.is_premultiplied ? "premultiplied alpha" : "straight alpha");
    return names;
}

}  // namespace

void check_size(const ImageFacts& page, const ImageSource& source) {
    const std::string fault = fault_of_size(page, std::filesystem::file_size(source.path));
    if (fault.empty()) return;
    base::fail_to("use", source.name,
                  fmt::format("it claims {} x {} x {} {} samples, {}", page.shape.width, page.shape.height,
                              page.shape.channels, depth_in_words(page.depth), fault));
}

std::vector<std::string> check_fits(std::span<const ImageFacts> pages, ImageFormat format,
                                    const std::filesystem::path& name) {
    const auto refuse = [&](std::string_view part, std::string_view formats) {
        throw Error(fmt::format("{} cannot hold the {} of '{}'; write a {} file", capacity_of(format).name,
                                part, name.string(), formats));
    };
    const bool is_roomy = format == ImageFormat::tiff ||
                          (format == ImageFormat::exr && pages.front().metadata.for_exr.has_value());
    if (pages.size() > 1 && !is_roomy) refuse(fmt::format("{} pages", pages.size()), ".tif");
    std::vector<std::string> lost;
    for (const ImageFacts& page : pages) {
        if (const auto band = page.data_band(); band && !is_roomy) {
            throw Error(
                fmt::format("band {} of '{}' is not alpha, and only TIFF can hold it; write a .tif file",
                            *band + 1, name.string()));
        }
        if (const std::string part = part_refused(page, format); !part.empty())
            refuse(part, formats_that_fit(page));
        for (std::string& part : parts_left_out(page, format)) {
            if (std::ranges::count(lost, part) == 0) lost.push_back(std::move(part));
        }
    }
    return lost;
}

}  // namespace clarion::io
