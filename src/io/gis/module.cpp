#include <cpl_conv.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include "io/gis/gdal.hpp"

namespace clarion::io::gdal {

namespace {

Gis start_gdal() {
    // Everything goes into the one file: a sidecar would be left behind under the staged name.
    CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
    OSRSetPROJEnableNetwork(FALSE);
    GDALRegister_GTiff();
    return {find_crs, same_crs, transform, open_layer, read_polygons, read_frame, read_wkt, create_geotiff};
}

}  // namespace

extern "C" const void* clarion_module() {
    static const Gis gis = start_gdal();
    return &gis;
}

}  // namespace clarion::io::gdal
