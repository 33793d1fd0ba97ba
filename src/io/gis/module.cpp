#include <cpl_conv.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include "io/gis/crs.hpp"
#include "io/gis/geotiff.hpp"
#include "io/gis/point_layer.hpp"
#include "io/gis/polygons.hpp"
#include "io/gis/raster_frame.hpp"

namespace clarion::io {

namespace {

namespace fs = std::filesystem;

class Gdal final : public Gis {
public:
    Gdal() {
        // Everything goes into the one file: a sidecar would be left behind under the staged name.
        CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
        OSRSetPROJEnableNetwork(FALSE);
        GDALRegister_GTiff();
    }

    [[nodiscard]] Crs crs(const std::string& definition) const override { return gdal::find_crs(definition); }

    [[nodiscard]] bool same_crs(const Crs& first, const Crs& second) const override {
        return gdal::same_crs(first, second);
    }

    void transform(const Crs& from, const Crs& to, std::span<double> places,
                   std::size_t dimensions) const override {
        gdal::transform(from, to, places, dimensions);
    }

    [[nodiscard]] std::unique_ptr<PointLayer> open_layer(const fs::path& path,
                                                         const LayerChoice& choice) const override {
        return gdal::open_layer(path, choice);
    }

    [[nodiscard]] Polygons read_polygons(const fs::path& path) const override {
        return gdal::read_polygons(path);
    }

    [[nodiscard]] RasterFrame read_frame(const fs::path& path) const override {
        return gdal::read_frame(path);
    }

    [[nodiscard]] Feature read_wkt(const std::string& text) const override { return gdal::read_wkt(text); }

    [[nodiscard]] std::unique_ptr<GridWriter> create_geotiff(const fs::path& path, const Raster& raster,
                                                             const fs::path& name) const override {
        return gdal::create_geotiff(path, raster, name);
    }
};

}  // namespace

extern "C" const void* clarion_module() {
    static const Gdal gdal;
    return static_cast<const Gis*>(&gdal);
}

}  // namespace clarion::io
