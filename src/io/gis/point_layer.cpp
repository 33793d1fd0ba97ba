#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/gis/failures.hpp"
#include "io/gis/gdal.hpp"
#include "io/gis/sqlite_cells.hpp"
#include "io/gis/vector_file.hpp"

namespace clarion::io::gdal {

namespace {

constexpr double null = std::numeric_limits<double>::quiet_NaN();

/// Gives the reason why the geometry is not made of points, if it is not.
std::string collect_points(const OGRGeometry* geometry, std::vector<std::array<double, 3>>& points) {
    if (geometry == nullptr) return "it has no geometry";
    if (geometry->IsEmpty() != 0) return "its geometry is empty";
    const OGRwkbGeometryType type = wkbFlatten(geometry->getGeometryType());
    if (type == wkbMultiPoint || type == wkbGeometryCollection) {
        for (const OGRGeometry* part : *geometry->toGeometryCollection()) {
            if (std::string fault = collect_points(part, points); !fault.empty()) return fault;
        }
        return "";
    }
    if (type != wkbPoint)
        return fmt::format("its geometry is a {}, not a point", OGRGeometryTypeToName(type));
    const OGRPoint& point = *geometry->toPoint();
    points.push_back({point.getX(), point.getY(), point.Is3D() != 0 ? point.getZ() : null});
    return std::isfinite(point.getX()) && std::isfinite(point.getY()) ? "" : "its coordinates are not finite";
}

void take_points(const OGRGeometry* geometry, Feature& feature) {
    feature.has_geometry = geometry != nullptr;
    feature.points.clear();
    feature.fault = collect_points(geometry, feature.points);
    if (!feature.fault.empty()) feature.points.clear();
}

Field field_of(const OGRFeature& feature, int index) {
    if (!feature.IsFieldSetAndNotNull(index)) return null;
    const OGRFieldType type = feature.GetFieldDefnRef(index)->GetType();
    // A double would round a long identifier.
    if (type == OFTInteger64 && std::abs(feature.GetFieldAsDouble(index)) >= 0x1p53)
        return feature.GetFieldAsString(index);
    if (type == OFTDate || type == OFTDateTime) {
        std::string date = feature.GetFieldAsString(index);
        std::ranges::replace(date, '/', '-');
        return date;
    }
    if (type == OFTReal || type == OFTInteger || type == OFTInteger64) return feature.GetFieldAsDouble(index);
    return feature.GetFieldAsString(index);
}

/// The KML driver gives every placemark these, which say how to draw it.
bool is_kml_style(std::string_view field) {
    constexpr std::array<std::string_view, 9> names{"timestamp",    "begin",      "end",
                                                    "altitudeMode", "tessellate", "extrude",
                                                    "visibility",   "drawOrder",  "icon"};
    return std::ranges::count(names, field) != 0;
}

/// The path of one of a shapefile's parts; empty if it has no such part.
std::string part_of(GDALDataset& file, const char* layer, const char* extension) {
    const CPLStringList parts(file.GetFileList());
    const std::string name = fmt::format("{}.{}", layer, extension);
    for (int i = 0; i < parts.size(); ++i) {
        if (EQUAL(CPLGetFilename(parts[i]), name.c_str())) return parts[i];
    }
    return "";
}

/// The 32-bit number at this offset in one of a shapefile's parts, if it has that part.
std::optional<std::uint32_t> number_in(GDALDataset& file, const char* layer, const char* extension,
                                       vsi_l_offset offset) {
    const std::unique_ptr<VSILFILE, decltype(&VSIFCloseL)> part(
        VSIFOpenL(part_of(file, layer, extension).c_str(), "rb"), VSIFCloseL);
    std::uint32_t number = 0;
    if (part && VSIFSeekL(part.get(), offset, SEEK_SET) == 0 &&
        VSIFReadL(&number, sizeof number, 1, part.get()) == 1) {
        return number;
    }
    return std::nullopt;
}

/// GDAL lists a .prj file among the parts only if it understands it.
bool has_prj(GDALDataset& file, const char* layer) {
    const std::string shapes = part_of(file, layer, "shp");
    return !shapes.empty() && std::ranges::any_of(std::array{"prj", "PRJ"}, [&](const char* extension) {
        VSIStatBufL status;
        return VSIStatL(CPLResetExtension(shapes.c_str(), extension), &status) == 0;
    });
}

/// GDAL reads as many features as the shorter part has, and says nothing.
void check_shapefile_parts(GDALDataset& file, const char* layer) {
    const std::optional<std::uint32_t> index_words = number_in(file, layer, "shx", 24);
    const std::optional<std::uint32_t> table_rows = number_in(file, layer, "dbf", 4);
    if (!index_words || !table_rows) return;
    // In 16-bit words, the index has a header of 50 and 4 for each shape.
    const std::uint32_t shapes = (CPL_MSBWORD32(*index_words) - 50) / 4;
    const std::uint32_t rows = CPL_LSBWORD32(*table_rows);
    if (shapes != rows) {
        throw Error(fmt::format(
            "it has {} shapes but its .dbf file has {} rows, so they do not belong together", shapes, rows));
    }
}

class OgrPointLayer final : public PointLayer {
public:
    OgrPointLayer(const std::filesystem::path& path, const LayerChoice& choice)
        : file_(open_vector_file(path)), layer_(choose_layer(*file_, choice, facts_.notes)) {
        const Failures failures;
        const std::string_view driver = file_->GetDriverName();
        OGRFeatureDefn& definition = *layer_.GetLayerDefn();
        for (int i = 0; i < definition.GetFieldCount(); ++i) {
            const char* name = definition.GetFieldDefn(i)->GetNameRef();
            if (driver == "LIBKML" && is_kml_style(name)) continue;
            facts_.field_names.emplace_back(name);
            fields_.push_back(i);
        }
        facts_.is_sheet = driver == "XLSX" || driver == "XLS" || driver == "ODS";
        facts_.crs = layer_crs(layer_.GetSpatialRef());
        if (driver == "ESRI Shapefile") check_shapefile_parts(*file_, layer_.GetName());
        if (driver == "ESRI Shapefile" && fields_.empty()) {
            facts_.notes.emplace_back("it has no fields: its .dbf file is missing, empty or damaged");
        }
        if (driver == "ESRI Shapefile" && layer_.GetSpatialRef() == nullptr &&
            has_prj(*file_, layer_.GetName())) {
            facts_.crs = Crs{.name = "the system in its .prj file", .kind = Crs::Kind::unknown};
        }
        if (driver == "GPKG" || driver == "SQLite") mistyped_.emplace(*file_, layer_);
        if (failures.any()) throw Error(fmt::format("GDAL cannot read it: {}", failures.first()));
        // A shapefile's count includes the records that were deleted.
        if (driver != "ESRI Shapefile" && layer_.TestCapability(OLCFastFeatureCount) != 0) {
            promised_ = layer_.GetFeatureCount(FALSE);
        }
    }

    [[nodiscard]] const LayerFacts& facts() const override { return facts_; }

    bool next(Feature& feature) override {
        const Failures failures(/*counts_misreads=*/!mistyped_);
        const OGRFeatureUniquePtr read(layer_.GetNextFeature());
        if (failures.any()) {
            throw Error(read ? fmt::format("feature {}: {}", read->GetFID(), failures.first())
                             : fmt::format("it is damaged after {} features: {}", count_, failures.first()));
        }
        if (!read && count_ < promised_) {
            throw Error(
                fmt::format("it is cut short: it ends after {} of its {} features", count_, promised_));
        }
        if (!read) return false;

        feature.id = read->GetFID() == OGRNullFID ? count_ : read->GetFID();
        take_points(read->GetGeometryRef(), feature);
        feature.fields.clear();
        for (const int index : fields_) feature.fields.push_back(field_of(*read, index));
        if (mistyped_) mistyped_->restore(feature, count_);
        ++count_;
        return true;
    }

private:
    LayerFacts facts_;
    GDALDatasetUniquePtr file_;
    OGRLayer& layer_;
    std::vector<int> fields_;
    std::optional<MistypedCells> mistyped_;
    GIntBig promised_ = 0;
    GIntBig count_ = 0;
};

}  // namespace

std::unique_ptr<PointLayer> open_layer(const std::filesystem::path& path, const LayerChoice& choice) {
    return std::make_unique<OgrPointLayer>(path, choice);
}

Feature read_wkt(const std::string& text) {
    const Failures quiet;
    OGRGeometry* parsed = nullptr;
    OGRGeometryFactory::createFromWkt(text.c_str(), nullptr, &parsed);
    const OGRGeometryUniquePtr geometry(parsed);
    Feature feature;
    take_points(geometry.get(), feature);
    if (!geometry && !text.empty())
        feature.fault = "its geometry is not well-known text, such as POINT (1 2)";
    return feature;
}

}  // namespace clarion::io::gdal
