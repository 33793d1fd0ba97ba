#include <fmt/core.h>
#include <gdal_priv.h>

#include <clarion/error.hpp>

#include "io/gis/failures.hpp"
#include "io/gis/gdal.hpp"
#include "io/gis/vector_file.hpp"

namespace clarion::io::gdal {

RasterFrame read_frame(const std::filesystem::path& path) {
    if (!std::filesystem::exists(path)) throw Error("No such file or directory");
    const Failures failures;
    local_vector_drivers();
    // None of these follows a link in its file, as VRT and WMS do.
    constexpr auto formats = std::to_array<const char*>(
        {"GTiff", "AAIGrid", "AIG", "EHdr", "ENVI", "GPKG", "GRIB", "GS7BG", "GSAG", "GSBG", "HFA",
         "JP2OpenJPEG", "JPEG", "netCDF", "PNG", "RST", "SAGA", "SRTMHGT", nullptr});
    const CPLConfigOptionSetter with_sidecars("GDAL_PAM_ENABLED", "YES", false);
    const GDALDatasetUniquePtr file(
        GDALDataset::Open(std::filesystem::absolute(path).c_str(), GDAL_OF_RASTER, formats.data()));
    if (!file) {
        throw Error(
            failures.any()
                ? fmt::format("GDAL cannot read it: {}", failures.first())
                : "it is no raster in a format that is read here; gdal_translate makes a GeoTIFF of it");
    }
    std::array<double, 6> transform{};
    if (file->GetGeoTransform(transform.data()) != CE_None)
        throw Error("it does not say where its cells are");
    const auto [left, width, row_shift, top, column_shift, height] = transform;
    const bool is_north_up = width > 0 && height < 0;
    if (row_shift != 0 || column_shift != 0 || !is_north_up)
        throw Error("it is rotated or flipped, and a grid is north-up; gdalwarp makes it so");
    const int columns = file->GetRasterXSize();
    const int rows = file->GetRasterYSize();
    return {{left, top + rows * height, left + columns * width, top, static_cast<std::size_t>(columns),
             static_cast<std::size_t>(rows)},
            {width, -height},
            layer_crs(file->GetSpatialRef())};
}

}  // namespace clarion::io::gdal
