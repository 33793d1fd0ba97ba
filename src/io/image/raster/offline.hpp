#pragma once

#include <array>
#include <filesystem>
#include <string>

namespace clarion::io::raster {

/// Starts GDAL with only the drivers in these lists, and no way to the network: a sidecar file may name any
/// dataset as its overviews.
void start_gdal_offline();

inline constexpr std::array<const char*, 2> tiff_drivers{"GTiff", nullptr};

/// Formats of one grid that libvips lacks.
inline constexpr std::array<const char*, 16> grid_drivers{
    "AAIGrid", "GRASSASCIIGrid", "HFA",  "SRTMHGT", "DTED",  "USGSDEM", "GSAG", "GSBG", "GS7BG", "BT",
    "RST",     "SAGA",           "ENVI", "EHdr",    "VICAR", nullptr};

/// Formats whose pixels libvips reads.
inline constexpr std::array<const char*, 8> picture_drivers{"PNG", "JPEG", "JP2OpenJPEG", "GIF",
                                                            "BMP", "WEBP", "PNM",         nullptr};

/// A name that GDAL takes for that local file, whatever it looks like.
std::string local_name(const std::filesystem::path& path);

}  // namespace clarion::io::raster
