#include <fmt/core.h>
#include <gdal_priv.h>

#include <limits>

#include "base/file_error.hpp"
#include "io/gis/failures.hpp"
#include "io/gis/gdal.hpp"

namespace clarion::io::gdal {

namespace {

namespace fs = std::filesystem;

GDALDatasetUniquePtr create(const std::string& path, const Raster& raster) {
    const Grid& grid = raster.grid;
    // Sparse, or closing a file that was given up would first fill it; but every block given is written.
    const std::array<const char*, 4> options{"BIGTIFF=IF_NEEDED", "SPARSE_OK=YES",
                                             "@WRITE_EMPTY_TILES_SYNCHRONOUSLY=YES", nullptr};
    GDALDatasetUniquePtr file(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
        path.c_str(), static_cast<int>(grid.width), static_cast<int>(grid.height),
        static_cast<int>(raster.bands.size()),
        raster.storage == Precision::float32 ? GDT_Float32 : GDT_Float64,
        const_cast<char**>(options.data())));
    if (!file) return file;

    const auto [cell_width, cell_height] =
        raster.cell.value_or(std::array{(grid.x_max - grid.x_min) / static_cast<double>(grid.width),
                                        (grid.y_max - grid.y_min) / static_cast<double>(grid.height)});
    std::array<double, 6> transform{grid.x_min, cell_width, 0, grid.y_max, 0, -cell_height};
    file->SetGeoTransform(transform.data());
    if (raster.crs) file->SetProjection(raster.crs->wkt.c_str());
    for (std::size_t i = 0; i < raster.bands.size(); ++i) {
        GDALRasterBand* band = file->GetRasterBand(static_cast<int>(i + 1));
        band->SetDescription(raster.bands[i].c_str());
        band->SetNoDataValue(std::numeric_limits<double>::quiet_NaN());
    }
    return file;
}

/// GDAL drops or alters a system that has no GeoTIFF keys without a word, so this tries it on a single cell.
bool geotiff_holds(const Crs& crs, const Grid& grid) {
    const Failures quiet;
    const CPLConfigOptionSetter no_sidecar("GDAL_PAM_ENABLED", "NO", false);
    const char* path = "/vsimem/clarion-trial.tif";
    const std::array<std::string, 1> band;
    create(path, {.grid = {0, 0, 2, 2, 1, 1}, .bands = band, .crs = crs});
    GDALDatasetUniquePtr file(GDALDataset::Open(path, GDAL_OF_RASTER));
    const std::optional<Crs> read_back = file ? layer_crs(file->GetSpatialRef()) : std::nullopt;
    file.reset();
    VSIUnlink(path);
    return read_back && agree_on(crs, *read_back, grid);
}

class GeoTiffWriter final : public GridWriter {
public:
    GeoTiffWriter(const fs::path& path, const Raster& raster, fs::path name) : name_(std::move(name)) {
        const Failures failures;
        if (raster.crs && !geotiff_holds(*raster.crs, raster.grid)) {
            fail(fmt::format(
                "GeoTIFF cannot hold the system {}; write CSV, reproject the samples, or pass '--crs none'",
                raster.crs->name));
        }
        // No block is read again, and by default the cache would grow to a twentieth of the machine's memory.
        GDALSetCacheMax64(cache_bytes);
        // Absolute, since GDAL gives a meaning to prefixes such as "GTIFF_RAW:".
        file_ = create(fs::absolute(path), raster);
        if (!file_ || failures.any()) fail(failures.first());
    }

    ~GeoTiffWriter() override {
        const Failures quiet;
        file_.reset();
    }

    void add(const GridRows& rows) override {
        const Failures failures;
        const int width = file_->GetRasterXSize();
        const auto height = static_cast<int>(rows.height);
        const int bands = file_->GetRasterCount();
        constexpr GSpacing step = sizeof(double);
        const CPLErr status = file_->RasterIO(
            GF_Write, 0, static_cast<int>(rows.top), width, height, const_cast<double*>(rows.values.data()),
            width, height, GDT_Float64, bands, nullptr, step * bands, step * bands * width, step, nullptr);
        if (status != CE_None || failures.any()) fail(failures.first());
    }

    void finish() override {
        const Failures failures;
        file_.reset();  // Closing writes the cached blocks, and can fail too.
        if (failures.any()) fail(failures.first());
    }

private:
    static constexpr GIntBig cache_bytes = 128 << 20;

    [[noreturn]] void fail(std::string_view cause) const { base::fail_to("write", name_, cause); }

    fs::path name_;
    GDALDatasetUniquePtr file_;
};

}  // namespace

std::unique_ptr<GridWriter> create_geotiff(const fs::path& path, const Raster& raster, const fs::path& name) {
    return std::make_unique<GeoTiffWriter>(path, raster, name);
}

}  // namespace clarion::io::gdal
