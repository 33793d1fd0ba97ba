#include "io/tiff_tags.hpp"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace clarion::io {

namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

Tiff open_tiff(const std::filesystem::path& path, const char* mode) {
    return {std::filesystem::is_regular_file(path) ? TIFFOpen(path.c_str(), mode) : nullptr, TIFFClose};
}

std::vector<std::uint16_t> extra_samples(TIFF* tiff) {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) == 0) return {};
    return {kinds, kinds + count};
}

bool has_georeferencing(TIFF* tiff) {
    // GeoTIFF's pixel scale, tie points, transformation and keys, and a satellite's RPC model.
    constexpr std::array<std::uint32_t, 5> geo_tags{33550, 33922, 34264, 34735, 50844};
    for (int i = 0; i < TIFFGetTagListCount(tiff); ++i) {
        if (std::ranges::count(geo_tags, TIFFGetTagListEntry(tiff, i)) != 0) return true;
    }
    return false;
}

}  // namespace

std::optional<TiffTags> read_tiff_tags(const std::filesystem::path& path) {
    const Tiff tiff = open_tiff(path, "r");
    if (!tiff) return std::nullopt;
    const std::vector<std::uint16_t> extras = extra_samples(tiff.get());
    TiffTags tags{.last_band_is_alpha = !extras.empty() && extras.back() != EXTRASAMPLE_UNSPECIFIED,
                  .is_georeferenced = has_georeferencing(tiff.get())};
    while (TIFFReadDirectory(tiff.get()) != 0) {
        std::uint32_t kind = 0;
        TIFFGetField(tiff.get(), TIFFTAG_SUBFILETYPE, &kind);
        tags.has_mask |= (kind & FILETYPE_MASK) != 0;
        if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) ++tags.pages;
    }
    return tags;
}

bool unmark_tiff_alpha(const std::filesystem::path& path) {
    const Tiff tiff = open_tiff(path, "r+");
    if (!tiff) return false;
    std::vector<std::uint16_t> extras = extra_samples(tiff.get());
    std::ranges::fill(extras, EXTRASAMPLE_UNSPECIFIED);
    return TIFFSetField(tiff.get(), TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data()) !=
               0 &&
           TIFFRewriteDirectory(tiff.get()) != 0;
}

}  // namespace clarion::io
