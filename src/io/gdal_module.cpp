#include <cpl_conv.h>
#include <fmt/core.h>
#include <gdal_frmts.h>
#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <clarion/error.hpp>

#include <array>
#include <limits>

#include "io/raster_file.hpp"

namespace clarion::io {

namespace {

namespace fs = std::filesystem;

/// Keeps GDAL from printing while it lives, and holds the first failure that GDAL reports.
class Failures {
public:
    Failures() { CPLPushErrorHandlerEx(record, this); }
    Failures(const Failures&) = delete;
    Failures& operator=(const Failures&) = delete;
    ~Failures() { CPLPopErrorHandler(); }

    [[nodiscard]] const std::string& first() const { return first_; }

private:
    static void CPL_STDCALL record(CPLErr level, CPLErrorNum, const char* message) {
        auto& self = *static_cast<Failures*>(CPLGetErrorHandlerUserData());
        if (level >= CE_Failure && self.first_.empty()) self.first_ = message;
    }

    std::string first_;
};

GDALDatasetUniquePtr create(const fs::path& path, const Raster& raster) {
    const Grid& grid = raster.grid;
    // Absolute, since GDAL gives a meaning to prefixes such as "GTIFF_RAW:".
    GDALDatasetUniquePtr file(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
        fs::absolute(path).c_str(), static_cast<int>(grid.width), static_cast<int>(grid.height),
        static_cast<int>(raster.bands.size()),
        raster.storage == Precision::float32 ? GDT_Float32 : GDT_Float64, nullptr));
    if (!file) return file;

    const double cell_width = (grid.x_max - grid.x_min) / static_cast<double>(grid.width);
    const double cell_height = (grid.y_max - grid.y_min) / static_cast<double>(grid.height);
    std::array<double, 6> transform{grid.x_min, cell_width, 0, grid.y_max, 0, -cell_height};
    file->SetGeoTransform(transform.data());
    if (!raster.crs_wkt.empty()) file->SetProjection(raster.crs_wkt.c_str());
    for (std::size_t i = 0; i < raster.bands.size(); ++i) {
        GDALRasterBand* band = file->GetRasterBand(static_cast<int>(i + 1));
        band->SetDescription(raster.bands[i].c_str());
        band->SetNoDataValue(std::numeric_limits<double>::quiet_NaN());
    }
    return file;
}

bool write_values(GDALDataset& file, std::span<const double> values) {
    const int width = file.GetRasterXSize();
    const int height = file.GetRasterYSize();
    const int bands = file.GetRasterCount();
    constexpr GSpacing step = sizeof(double);
    return file.RasterIO(GF_Write, 0, 0, width, height, const_cast<double*>(values.data()), width, height,
                         GDT_Float64, bands, nullptr, step * bands, step * bands * width, step,
                         nullptr) == CE_None;
}

bool has_crs(const fs::path& path) {
    const GDALDatasetUniquePtr file(GDALDataset::Open(fs::absolute(path).c_str(), GDAL_OF_RASTER));
    return file && file->GetSpatialRef() != nullptr;
}

class GdalWriter final : public RasterWriter {
public:
    GdalWriter() {
        // Everything goes into the one file: a sidecar would be left behind under the staged name.
        CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
        GDALRegister_GTiff();
    }

    [[nodiscard]] std::string planar_crs(const std::string& definition) const override {
        const Failures quiet;
        OGRSpatialReference crs;
        const std::array<const char*, 2> offline{"ALLOW_NETWORK_ACCESS=NO", nullptr};
        if (crs.SetFromUserInput(definition.c_str(), offline.data()) != OGRERR_NONE) {
            throw ArgumentError(fmt::format(
                "GDAL does not know '{}'; give a code such as EPSG:32631, a PROJ string, WKT or a .prj file",
                definition));
        }
        if (crs.IsProjected() == 0 && crs.IsLocal() == 0) {
            throw ArgumentError(fmt::format(
                "'{}' is {}, and distances are measured in a plane; project the points, to UTM for example",
                definition, crs.IsGeographic() != 0 ? "geographic" : "not a projected system"));
        }
        char* wkt = nullptr;
        const std::array<const char*, 2> lossless{"FORMAT=WKT2_2018", nullptr};
        const OGRErr status = crs.exportToWkt(&wkt, lossless.data());
        const std::unique_ptr<char, decltype(&VSIFree)> owner(wkt, VSIFree);
        if (status != OGRERR_NONE) {
            throw ArgumentError(fmt::format("cannot express '{}' as WKT: {}", definition, quiet.first()));
        }
        return wkt;
    }

    void write_geotiff(const fs::path& path, const Raster& raster, const fs::path& name) const override {
        const auto fail = [&name](std::string_view cause) {
            throw Error(fmt::format("cannot write '{}': {}", name.string(), cause));
        };
        const Failures failures;
        GDALDatasetUniquePtr file = create(path, raster);
        const bool written = file && write_values(*file, raster.values);
        file.reset();  // Closing writes the cached blocks, and can fail too.
        if (!written || !failures.first().empty()) fail(failures.first());
        if (!raster.crs_wkt.empty() && !has_crs(path)) fail("GeoTIFF cannot hold this reference system");
    }
};

}  // namespace

extern "C" const void* clarion_module() {
    static const GdalWriter writer;
    return static_cast<const RasterWriter*>(&writer);
}

}  // namespace clarion::io
