#include <fmt/core.h>

#include <clarion/error.hpp>

#include <cmath>

#include "io/gis/failures.hpp"
#include "io/gis/gdal.hpp"
#include "io/gis/vector_file.hpp"

namespace clarion::io::gdal {

namespace {

/// Points and lines, such as a KML file's labels, enclose nothing.
void collect_rings(const OGRGeometry& geometry, std::vector<Ring>& rings) {
    const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
    if (geometry.hasCurveGeometry() != 0) {
        const OGRGeometryUniquePtr straight(geometry.getLinearGeometry(/*dfMaxAngleStepSizeDegrees=*/0.1));
        if (straight) collect_rings(*straight, rings);
    } else if (type == wkbMultiPolygon || type == wkbGeometryCollection) {
        for (const OGRGeometry* part : *geometry.toGeometryCollection()) collect_rings(*part, rings);
    } else if (type == wkbPolygon) {
        const OGRPolygon& polygon = *geometry.toPolygon();
        for (const OGRLinearRing* outline : polygon) {
            Ring& ring = rings.emplace_back(Ring{.is_hole = outline != polygon.getExteriorRing()});
            for (int i = 0; i < outline->getNumPoints(); ++i) {
                if (!std::isfinite(outline->getX(i) + outline->getY(i)))
                    throw Error("a corner is not finite");
                ring.corners.push_back({outline->getX(i), outline->getY(i)});
            }
        }
    }
}

}  // namespace

Polygons read_polygons(const std::filesystem::path& path) {
    const GDALDatasetUniquePtr file = open_vector_file(path);
    const Failures failures(/*counts_misreads=*/false);  // Only geometries are looked at.
    Polygons polygons;
    OGRLayer* source = nullptr;
    for (OGRLayer* layer : file->GetLayers()) {
        if (wkbFlatten(layer->GetGeomType()) == wkbPoint) continue;
        const std::size_t before = polygons.rings.size();
        for (const auto& feature : *layer) {
            if (const OGRGeometry* geometry = feature->GetGeometryRef())
                collect_rings(*geometry, polygons.rings);
        }
        if (polygons.rings.size() == before) continue;
        if (source != nullptr) {
            throw Error(
                fmt::format("its layers {:?} and {:?} both have polygons; save one in a file of its own",
                            source->GetName(), layer->GetName()));
        }
        source = layer;
    }
    if (failures.any()) throw Error(fmt::format("GDAL cannot read it: {}", failures.first()));
    if (source == nullptr) throw Error("it has no polygons");
    polygons.crs = layer_crs(source->GetSpatialRef());
    return polygons;
}

}  // namespace clarion::io::gdal
