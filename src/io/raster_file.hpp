#pragma once

#include <clarion/idw.hpp>

#include <filesystem>
#include <span>
#include <string>

#include "io/module.hpp"

namespace clarion::io {

struct Raster {
    Grid grid;
    std::span<const std::string> bands;  ///< Their names.
    std::span<const double> values;      ///< All bands of one cell after another; NaN where there is none.
    Precision storage = Precision::float32;
    std::string crs_wkt;  ///< Empty where it is unknown.
};

class RasterWriter {
public:
    static constexpr Module module{"gdal", "GDAL", "libgdal-dev", "CLARION_WITH_GDAL"};

    virtual ~RasterWriter() = default;

    /// The WKT of "EPSG:28992", a PROJ string, WKT or a .prj file. Throws an ArgumentError for one that is
    /// unknown or whose coordinates do not lie in a plane.
    [[nodiscard]] virtual std::string planar_crs(const std::string& definition) const = 0;

    /// Messages call the file `name`.
    virtual void write_geotiff(const std::filesystem::path& path, const Raster& raster,
                               const std::filesystem::path& name) const = 0;
};

/// Removes the statistics, overviews and mask that GIS programs left beside an earlier file of this name.
inline void remove_sidecars(const std::filesystem::path& raster) {
    for (const char* suffix : {".aux.xml", ".ovr", ".msk"}) std::filesystem::remove(raster.string() + suffix);
}

}  // namespace clarion::io
