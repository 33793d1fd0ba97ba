#include <cpl_conv.h>
#include <fmt/core.h>
#include <ogr_spatialref.h>

#include <clarion/error.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "io/gis/failures.hpp"
#include "io/gis/gdal.hpp"

namespace clarion::io::gdal {

namespace {

Crs::Kind kind_of(const OGRSpatialReference& system) {
    if (system.IsProjected() != 0 || system.IsLocal() != 0) return Crs::Kind::planar;
    const bool in_degrees =
        system.IsGeographic() != 0 && std::abs(system.GetAngularUnits() * 180 / std::numbers::pi - 1) < 1e-6;
    return in_degrees ? Crs::Kind::geographic : Crs::Kind::other;
}

std::string name_of(const OGRSpatialReference& system) {
    const std::string name = system.GetName() != nullptr ? system.GetName() : "unnamed";
    const char* authority = system.GetAuthorityName(nullptr);
    const char* code = system.GetAuthorityCode(nullptr);
    return fmt::format("{:?}", authority != nullptr && code != nullptr
                                   ? fmt::format("{}:{}, {}", authority, code, name)
                                   : name);
}

std::string wkt_of(const OGRSpatialReference& system) {
    const Failures failures;
    char* wkt = nullptr;
    const std::array<const char*, 2> lossless{"FORMAT=WKT2_2018", nullptr};
    const OGRErr status = system.exportToWkt(&wkt, lossless.data());
    const std::unique_ptr<char, decltype(&VSIFree)> owner(wkt, VSIFree);
    if (status != OGRERR_NONE) {
        throw ArgumentError(fmt::format("cannot express {} as WKT: {}", name_of(system), failures.first()));
    }
    return wkt;
}

/// The Earth is one sphere, whichever ellipsoid a system fits to it.
double body_radius_of(const OGRSpatialReference& system) {
    const double mean = system.GetSemiMajor() - (system.GetSemiMajor() - system.GetSemiMinor()) / 3;
    return std::abs(mean / earth_radius - 1) < 0.005 ? earth_radius : mean;
}

OGRSpatialReference horizontal(OGRSpatialReference system) {
    if (system.GetAxesCount() == 3 && system.IsGeocentric() == 0) system.DemoteTo2D(nullptr);
    system.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

Crs describe(const OGRSpatialReference& system) {
    const Failures quiet;
    Crs crs{wkt_of(horizontal(system)), name_of(system), kind_of(system)};
    if (crs.kind == Crs::Kind::planar) crs.unit = system.GetLinearUnits();
    if (crs.kind == Crs::Kind::geographic) crs.body_radius = body_radius_of(system);
    if (system.GetAxesCount() == 3) {
        crs.heights = {wkt_of(system),
                       system.IsCompound() != 0 ? system.GetTargetLinearUnits("VERT_CS") : crs.unit};
    }
    return crs;
}

OGRSpatialReference horizontal(const Crs& crs) {
    return horizontal(OGRSpatialReference(crs.wkt.c_str()));
}

OGRSpatialReference with_heights(const Crs& crs) {
    OGRSpatialReference system(crs.heights->wkt.c_str());
    system.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

/// Whether two datums that PROJ cannot relate may be taken for one. A sphere's latitudes are by custom those
/// of whatever datum its data came from.
bool may_share_datum(const OGRSpatialReference& first, const OGRSpatialReference& second) {
    return first.GetInvFlattening() == 0 || second.GetInvFlattening() == 0 ||
           std::abs(first.GetSemiMajor() - second.GetSemiMajor()) < 1;
}

/// A "ballpark" transformation leaves out a shift that PROJ does not know: of a datum, or between geoids.
enum class Route { ballpark, known, known_with_heights };

/// False if there is no such transformation.
bool move_places(const OGRSpatialReference& from, const OGRSpatialReference& to, std::span<double> places,
                 std::size_t dimensions, Route route) {
    const bool moves_heights = route == Route::known_with_heights;
    OGRCoordinateTransformationOptions options;
    options.SetBallparkAllowed(route == Route::ballpark);
    const std::unique_ptr<OGRCoordinateTransformation> change(
        OGRCreateCoordinateTransformation(&from, &to, options));
    if (!change) return false;
    for (std::size_t i = 0; i < places.size(); i += dimensions) {
        if (change->Transform(1, &places[i], &places[i + 1], moves_heights ? &places[i + 2] : nullptr) == 0) {
            places[i] = places[i + 1] = std::numeric_limits<double>::infinity();
        }
    }
    return true;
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
    return describe(*system);
}

bool same_crs(const Crs& first, const Crs& second) {
    if (first.wkt == second.wkt) return true;
    const Failures quiet;
    const OGRSpatialReference other = horizontal(second);
    const std::array<const char*, 3> loosely{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                             "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
    return horizontal(first).IsSame(&other, loosely.data()) != 0;
}

bool agree_on(const Crs& first, const Crs& second, const Grid& grid) {
    if (same_crs(first, second)) return true;
    if (first.kind != second.kind || std::abs(first.unit / second.unit - 1) > 1e-12 ||
        std::abs(first.body_radius / second.body_radius - 1) > 1e-9) {
        return false;
    }
    const Failures quiet;
    const OGRSpatialReference one = horizontal(first);
    const OGRSpatialReference other = horizontal(second);
    if (one.IsLocal() != 0 || other.IsLocal() != 0) return one.IsLocal() == other.IsLocal();

    // A datum's shift shows only on the way to a third system. Another body has no way to the Earth's.
    OGRSpatialReference globe = horizontal(find_crs("EPSG:4326"));
    if (body_radius_of(one) != earth_radius) globe.CopyGeogCSFrom(&one);
    std::vector<double> by_one{(grid.x_min + grid.x_max) / 2, (grid.y_min + grid.y_max) / 2};
    for (const double x : {grid.x_min, grid.x_max})
        by_one.insert(by_one.end(), {x, grid.y_min, x, grid.y_max});
    std::vector<double> by_other = by_one;
    if (!move_places(one, globe, by_one, 2, Route::ballpark) ||
        !move_places(other, globe, by_other, 2, Route::ballpark))
        return false;
    constexpr double centimetre = 1e-7;  // In degrees.
    return std::ranges::any_of(by_one, [](double number) { return std::isfinite(number); }) &&
           std::ranges::equal(by_one, by_other,
                              [](double a, double b) { return a == b || std::abs(a - b) < centimetre; });
}

void transform(const Crs& from, const Crs& to, std::span<double> places, std::size_t dimensions) {
    const Failures quiet;
    if (dimensions == 3 && from.heights && to.heights) {
        if (move_places(with_heights(from), with_heights(to), places, dimensions, Route::known_with_heights))
            return;
        throw Error(
            fmt::format("the heights of {} cannot be converted to {}, for want of a grid of PROJ's; install "
                        "it, or if the heights agree as they are, give --at-crs a system without heights",
                        from.name, to.name));
    }
    const OGRSpatialReference source = horizontal(from);
    const OGRSpatialReference target = horizontal(to);
    const Route route = may_share_datum(source, target) ? Route::ballpark : Route::known;
    if (move_places(source, target, places, dimensions, route)) return;
    throw Error(
        fmt::format("there is no transformation from {} to {}{}", from.name, to.name,
                    route == Route::known ? "; give each a datum that PROJ knows, or its +towgs84" : ""));
}

}  // namespace clarion::io::gdal
