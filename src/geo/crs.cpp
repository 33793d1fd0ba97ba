#include "geo/crs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/shell_word.hpp"
#include "io/table/points/axis_name.hpp"

namespace clarion::geo {

namespace {

using io::Notify;
using Kind = io::Crs::Kind;
using MaybeCrs = std::optional<io::Crs>;

constexpr std::string_view unmeasurable = "is not a projected system, nor a geographic one in degrees";

const io::Gis& gis() {
    return io::load<io::Gis>();
}

bool is_geographic(const MaybeCrs& crs) {
    return crs && crs->kind == Kind::geographic;
}

bool is_planar(const MaybeCrs& crs) {
    return crs && crs->kind == Kind::planar;
}

MaybeCrs crs_in_force(const io::Points& points, const GivenCrs& given, const Notify& notify) {
    if (!given.is_given) {
        if (points.crs && points.crs->kind == Kind::unknown) {
            throw Error(fmt::format("{0}: GDAL does not know {1}; name it with {2}, or pass '{2} none'",
                                    points.file, points.crs->name, given.option));
        }
        if (points.crs && points.crs->kind == Kind::other) {
            throw Error(
                fmt::format("{}: {} {}; reproject the file, or pass '{} none' to take the coordinates as "
                            "they are",
                            points.file, points.crs->name, unmeasurable, given.option));
        }
        return points.crs;
    }
    if (points.crs && points.crs->kind != Kind::unknown && given.crs &&
        !gis().same_crs(*points.crs, *given.crs)) {
        notify(fmt::format("warning: {}: {} {} replaces its own {}; the coordinates are not reprojected",
                           points.file, given.option, given.crs->name, points.crs->name));
    }
    return given.crs;
}

std::optional<std::size_t> first_off_globe(const io::Points& points) {
    const std::size_t dimensions = points.coordinates.names.size();
    for (std::size_t row = 0; row < points.coordinates.rows(); ++row) {
        const auto place = std::span(points.coordinates.numbers).subspan(row * dimensions);
        if (!is_on_globe(place[0], place[1])) return row;
    }
    return std::nullopt;
}

/// `if_projected` is the advice for coordinates that are no degrees at all.
void check_degrees(const io::Points& points, std::string_view if_projected) {
    const std::optional<std::size_t> row = first_off_globe(points);
    if (!row) return;
    const double lon = points.coordinates.numbers[*row * points.coordinates.names.size()];
    const double lat = points.coordinates.numbers[*row * points.coordinates.names.size() + 1];
    const bool is_swapped = std::abs(lon) <= 90 && std::abs(lat) <= 360;
    throw Error(fmt::format("{}: {}: longitude {}, latitude {} is not on the globe; {}", points.file,
                            points.places.of(*row), lon, lat,
                            is_swapped ? "the two look swapped, and longitude comes first"
                                       : fmt::format("if the coordinates are projected, {}", if_projected)));
}

/// What corrects the samples' system may or may not be meant for the same system in the targets' file.
MaybeCrs crs_of_targets(const Inputs& inputs, const CrsOptions& options, const Notify& notify) {
    const io::Points& targets = *inputs.targets;
    const MaybeCrs& own = targets.crs;
    const bool is_shared = options.for_samples.is_given && !options.for_targets.is_given && own &&
                           inputs.known.crs && gis().same_crs(*own, *inputs.known.crs);
    if (!is_shared || (inputs.crs && gis().same_crs(*own, *inputs.crs)))
        return crs_in_force(targets, options.for_targets, notify);
    // GeoJSON that names no system claims degrees, which its numbers can disprove.
    const bool is_disproved = is_geographic(own) && first_off_globe(targets);
    if (!is_disproved && inputs.crs && is_geographic(own) && first_off_globe(inputs.known)) return own;
    if (!is_disproved && inputs.crs && targets.file != inputs.known.file) {
        throw Error(
            fmt::format("{}: it has the system that --crs replaces, {}; say with --at-crs which it is in",
                        targets.file, own->name));
    }
    notify(fmt::format("{}: --crs replaces its {} too; --at-crs names the targets' system apart",
                       targets.file, own->name));
    return inputs.crs;
}

MaybeCrs crs_of_cells(const Inputs& inputs) {
    if (!inputs.like) return std::nullopt;
    const MaybeCrs& own = inputs.like->crs;
    if (own && own->kind == Kind::other) throw Error(fmt::format("--like: {} {}", own->name, unmeasurable));
    return own;
}

std::string advice_to_name(const GivenCrs& given) {
    return fmt::format("name their system with {0}, or pass '{0} none'", given.option);
}

/// For samples without a system beside targets with one.
io::Crs presume_crs(const Inputs& inputs, const io::Crs& of_targets, bool in_degrees, const Notify& notify) {
    io::Crs crs = in_degrees && of_targets.kind == Kind::planar ? wgs84() : of_targets;
    if (!in_degrees && inputs.known.layer_crs && gis().same_crs(crs, *inputs.known.layer_crs)) {
        throw Error(
            fmt::format("{} is in {}, which does not apply to the samples' coordinates; name their "
                        "system with --crs, or pass '--crs none'",
                        inputs.targets ? inputs.targets->file : "--like", crs.name));
    }
    notify(fmt::format("{}: it names no system, so it is taken to be in {}; --crs names another",
                       inputs.known.file, crs.name));
    return crs;
}

bool looks_like_degrees(const io::Points& points) {
    return points.is_named_in_degrees && !first_off_globe(points);
}

/// Names of degrees put places without a system on the sphere, and cast doubt on a projected system.
void heed_names(Inputs& inputs, bool targets_have_crs, const Notify& notify) {
    const io::Points& known = inputs.known;
    if (is_planar(inputs.crs) && looks_like_degrees(known)) {
        throw Error(fmt::format(
            "{}: its names tell of degrees, but {} is projected, and samples are never "
            "reprojected; give their own system with --crs, or pass --planar if the names are wrong",
            known.file, inputs.crs->name));
    }
    const bool by_targets = inputs.targets && !targets_have_crs && inputs.targets->is_named_in_degrees;
    if (is_planar(inputs.crs) && by_targets &&
        (!known.is_named_in_degrees || !first_off_globe(*inputs.targets))) {
        throw Error(
            fmt::format("{}: its names tell of degrees, but the samples are in {}; name its system, as in "
                        "--at-crs EPSG:4326, or pass --planar if the names are wrong",
                        inputs.targets->file, inputs.crs->name));
    }
    if (inputs.crs || inputs.lonlat || !(known.is_named_in_degrees || by_targets)) return;
    inputs.lonlat = true;
    notify(fmt::format(
        "{}: its names tell of degrees, so distances are great-circle metres; --planar takes them for "
        "plane coordinates",
        known.is_named_in_degrees ? known.file : inputs.targets->file));
}

void settle_lonlat(Inputs& inputs, bool planar, const Notify& notify) {
    if (inputs.lonlat && is_planar(inputs.crs)) {
        throw RequestError(
            fmt::format("--lonlat needs degrees, but the samples' system {} is projected", inputs.crs->name));
    }
    if (is_geographic(inputs.crs) && !planar && !std::exchange(inputs.lonlat, true)) {
        const double radius = inputs.crs->body_radius;
        notify(fmt::format(
            "{} is geographic, so distances are great-circle metres on {}", inputs.crs->name,
            radius == earth_radius ? "the Earth" : fmt::format("a sphere of radius {:.0f} m", radius)));
    }
    if (inputs.lonlat && inputs.known.coordinates.names.size() == 3) {
        throw RequestError(
            "--coords: three coordinates need a projected system, but these are on the sphere; project them, "
            "or pass --planar and bring the axes to one unit with --scale");
    }
}

/// Only names such as lat and northing are proof of an axis: in many national systems X runs north.
void put_x_first(Inputs& inputs, bool has_grid) {
    const io::Names& names = inputs.known.coordinates.names;
    const std::optional<io::AxisPair> axes = io::axes_among(names);
    if (has_grid || !axes || axes->x != 1 || axes->y != 0 ||
        io::axis_name(names[0])->vocabulary == io::Vocabulary::x_y) {
        return;
    }
    inputs.is_swapped = true;
    swap_axes(inputs.known.coordinates);
    if (inputs.targets) swap_axes(inputs.targets->coordinates);
    std::swap(inputs.scale[0], inputs.scale[1]);
}

/// Heights without a system of their own are in the unit of x and y, and in metres beside degrees.
double height_unit(const io::Crs& crs) {
    return crs.heights ? crs.heights->unit : crs.unit;
}

/// Where a system has no heights, the two are taken to share their zero.
void convert_height_units(std::span<double> places, const io::Crs& from, const io::Crs& to,
                          const std::string& file, const Notify& notify) {
    if (height_unit(from) == height_unit(to)) return;
    if (height_unit(from) != from.unit || height_unit(to) != to.unit) {
        throw Error(
            fmt::format("{}: only one of {} and the samples' {} gives the unit of heights; name systems "
                        "with heights, as in EPSG:32618+5703, with --crs and --at-crs",
                        file, from.name, to.name));
    }
    const double factor = from.unit / to.unit;
    for (std::size_t i = 2; i < places.size(); i += 3) places[i] *= factor;
    notify(fmt::format("{}: its heights are taken to be in its system's unit, and multiplied by {:.7g}", file,
                       factor));
}

void move_targets(Inputs& inputs, const io::Crs& from, const Notify& notify) {
    const io::Points& targets = *inputs.targets;
    const io::Crs& to = *inputs.crs;
    const std::size_t dimensions = targets.coordinates.names.size();
    const bool has_two_height_systems = dimensions == 3 && from.heights && to.heights;
    const bool moves =
        !gis().same_crs(from, to) || (has_two_height_systems && from.heights->wkt != to.heights->wkt);
    if (!moves && (dimensions == 2 || height_unit(from) == height_unit(to))) return;

    check_order_is_known(inputs.known, "the targets are transformed");
    std::vector<double>& moved = inputs.moved_targets = targets.coordinates.numbers;
    gis().transform(from, to, moved, dimensions);
    if (dimensions == 3 && !has_two_height_systems)
        convert_height_units(moved, from, to, targets.file, notify);
    const auto lost = std::ranges::find_if(moved, [](double number) { return !std::isfinite(number); });
    if (lost != moved.end()) {
        throw Error(
            fmt::format("{}: {}: this place in {} has no counterpart in {}", targets.file,
                        targets.places.of(static_cast<std::size_t>(lost - moved.begin()) / dimensions),
                        from.name, to.name));
    }
    notify(fmt::format("{}: transformed from {} to the samples' {}; the output keeps its own coordinates",
                       targets.file, from.name, to.name));
}

/// A system may give x and y in metres and heights in feet.
void bring_heights_to_one_unit(Inputs& inputs, const Notify& notify) {
    if (inputs.known.coordinates.names.size() != 3 || !is_planar(inputs.crs)) return;
    const double factor = height_unit(*inputs.crs) / inputs.crs->unit;
    if (factor == 1) return;
    check_order_is_known(inputs.known, "heights have a unit of their own");
    inputs.scale[2] *= factor;
    notify(fmt::format("{} has heights in another unit than x and y, so distances take them times {:.7g}",
                       inputs.crs->name, factor));
}

void settle_targets(Inputs& inputs, const MaybeCrs& own, const Notify& notify) {
    if (inputs.targets && own && inputs.crs) move_targets(inputs, *own, notify);
    if (inputs.targets && !own && inputs.lonlat)
        check_degrees(*inputs.targets, "name their system with --at-crs");
    inputs.moves_cells = inputs.like && own && inputs.crs && !gis().same_crs(*own, *inputs.crs);
    if (inputs.moves_cells) {
        notify(fmt::format("--like: the cells' centres are transformed from {} to the samples' {}", own->name,
                           inputs.crs->name));
    }
}

}  // namespace

io::Crs measurable_crs(const std::string& option, const std::string& definition) {
    const io::Gis& gdal = gis();
    try {
        io::Crs crs = gdal.crs(definition);
        if (crs.kind != Kind::other) return crs;
        throw RequestError(fmt::format("{}: {} {}", option, crs.name, unmeasurable));
    } catch (const ArgumentError& error) {
        throw RequestError(fmt::format("{}: {}", option, error.what()));
    }
}

void settle_crs(Inputs& inputs, const CrsOptions& options, const Notify& notify) {
    const io::Points& known = inputs.known;
    const GivenCrs& for_samples = options.for_samples;
    const bool is_asked_for = inputs.lonlat;
    put_x_first(inputs, options.has_grid);
    inputs.crs = crs_in_force(known, for_samples, notify);
    const MaybeCrs of_targets =
        inputs.targets ? crs_of_targets(inputs, options, notify) : crs_of_cells(inputs);
    if (inputs.targets && is_geographic(of_targets)) {
        const bool is_like_samples = is_geographic(known.crs) && !for_samples.is_given;
        check_degrees(*inputs.targets, advice_to_name(is_like_samples ? for_samples : options.for_targets));
    }
    if (!options.planar) heed_names(inputs, of_targets.has_value(), notify);
    if (of_targets && !inputs.crs && (inputs.lonlat || !for_samples.is_given)) {
        inputs.crs = presume_crs(inputs, *of_targets, inputs.lonlat || looks_like_degrees(known), notify);
    }
    settle_lonlat(inputs, options.planar, notify);
    if (inputs.lonlat || is_geographic(inputs.crs)) {
        check_order_is_known(known, "they are degrees");
        check_degrees(known, inputs.crs     ? advice_to_name(for_samples)
                             : is_asked_for ? "leave out --lonlat"
                                            : "name their system with --crs, or pass --planar");
    }
    if (inputs.crs && known.source.has_presumed_order && (of_targets || options.has_grid))
        check_order_is_known(known, fmt::format("they are in {}", inputs.crs->name));
    settle_targets(inputs, of_targets, notify);
    bring_heights_to_one_unit(inputs, notify);
}

void check_order_is_known(const io::Points& known, std::string_view reason) {
    const io::SampleCoordinates& source = known.source;
    if (source.has_presumed_order) {
        throw Error(
            fmt::format("{0}: nothing tells which coordinate is the easting or longitude, and {1}; name it "
                        "first, with --coords {2} or --coords {3}",
                        known.file, reason, base::shell_word(source.spelled[0] + ',' + source.spelled[1]),
                        base::shell_word(source.spelled[1] + ',' + source.spelled[0])));
    }
    const std::optional<io::AxisPair> axes = io::axes_among(known.coordinates.names);
    if (axes && (axes->x != 0 || axes->y != 1)) {
        throw RequestError(
            fmt::format("--coords: {}, so name the easting or longitude first, then the northing or "
                        "latitude; rename columns whose names say otherwise",
                        reason));
    }
}

io::Crs wgs84() {
    return gis().crs("EPSG:4326");
}

}  // namespace clarion::geo
