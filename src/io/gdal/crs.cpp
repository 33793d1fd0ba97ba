#include "io/gdal/crs.hpp"

#include <cpl_conv.h>
#include <fmt/core.h>
#include <ogr_spatialref.h>

#include <clarion/error.hpp>

#include <cmath>
#include <limits>
#include <numbers>

#include "io/gdal/failures.hpp"

namespace clarion::io::gdal {

namespace {

Crs::Kind kind_of(const OGRSpatialReference& system) {
    if (system.IsProjected() != 0 || system.IsLocal() != 0) return Crs::Kind::planar;
    const bool in_degrees =
        system.IsGeographic() != 0 && std::abs(system.GetAngularUnits() * 180 / std::numbers::pi - 1) < 1e-6;
    return in_degrees ? Crs::Kind::geographic : Crs::Kind::other;
}

Crs describe(const OGRSpatialReference& system) {
    const Failures failures;
    std::string name = system.GetName() != nullptr ? system.GetName() : "unnamed";
    const char* authority = system.GetAuthorityName(nullptr);
    const char* code = system.GetAuthorityCode(nullptr);
    if (authority != nullptr && code != nullptr) name = fmt::format("{}:{}, {}", authority, code, name);

    char* wkt = nullptr;
    const std::array<const char*, 2> lossless{"FORMAT=WKT2_2018", nullptr};
    const OGRErr status = system.exportToWkt(&wkt, lossless.data());
    const std::unique_ptr<char, decltype(&VSIFree)> owner(wkt, VSIFree);
    if (status != OGRERR_NONE) {
        throw ArgumentError(fmt::format("cannot express {:?} as WKT: {}", name, failures.first()));
    }
    return {wkt, fmt::format("{:?}", name), kind_of(system)};
}

OGRSpatialReference horizontal(OGRSpatialReference system) {
    if (system.GetAxesCount() == 3 && system.IsGeocentric() == 0) system.DemoteTo2D(nullptr);
    system.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

OGRSpatialReference horizontal(const Crs& crs) {
    return horizontal(OGRSpatialReference(crs.wkt.c_str()));
}

}  // namespace

Crs find_crs(const std::string& definition) {
    const Failures quiet;
    OGRSpatialReference system;
    const std::array<const char*, 2> offline{"ALLOW_NETWORK_ACCESS=NO", nullptr};
    const bool may_be_remote =
        definition.find("/vsi") != std::string::npos && !std::filesystem::exists(definition);
    if (may_be_remote || system.SetFromUserInput(definition.c_str(), offline.data()) != OGRERR_NONE) {
        throw ArgumentError(fmt::format(
            "GDAL does not know '{}'; give a code such as EPSG:32631, a PROJ string, WKT or a .prj file",
            definition));
    }
    return describe(system);
}

std::optional<Crs> layer_crs(const OGRSpatialReference* system) {
    if (system == nullptr || system->IsEmpty()) return std::nullopt;
    if (system->GetName() != nullptr && STARTS_WITH_CI(system->GetName(), "Undefined ")) return std::nullopt;
    return describe(horizontal(*system));
}

bool same_crs(const Crs& first, const Crs& second) {
    if (first.wkt == second.wkt) return true;
    const Failures quiet;
    const OGRSpatialReference other = horizontal(second);
    const std::array<const char*, 3> loosely{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                             "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
    return horizontal(first).IsSame(&other, loosely.data()) != 0;
}

void transform(const Crs& from, const Crs& to, std::span<double> places, std::size_t dimensions) {
    const Failures failures;
    const OGRSpatialReference source = horizontal(from);
    const OGRSpatialReference target = horizontal(to);
    const std::unique_ptr<OGRCoordinateTransformation> change(
        OGRCreateCoordinateTransformation(&source, &target));
    if (!change) throw Error(fmt::format("there is no transformation from {} to {}", from.name, to.name));
    for (std::size_t i = 0; i < places.size(); i += dimensions) {
        if (change->Transform(1, &places[i], &places[i + 1]) == 0) {
            places[i] = places[i + 1] = std::numeric_limits<double>::infinity();
        }
    }
}

}  // namespace clarion::io::gdal
