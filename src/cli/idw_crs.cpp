#include "cli/idw_crs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/console.hpp"
#include "io/axis_name.hpp"
#include "ops/idw/places.hpp"

namespace clarion::cli {

namespace {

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

bool is_named_in_degrees(const io::Points& points) {
    const std::optional<io::AxisName> name = io::axis_name(points.coordinates.names.front());
    return name && name->unit == io::Unit::degrees;
}

MaybeCrs crs_in_force(const io::Points& points, const GivenCrs& given) {
    if (!given.is_given) {
        if (points.crs && points.crs->kind == Kind::other) {
            throw Error(
                fmt::format("{}: {} {}; reproject the file, or pass '{} none' to take the coordinates as "
                            "they are",
                            points.file, points.crs->name, unmeasurable, given.option));
        }
        return points.crs;
    }
    if (points.crs && given.crs && !gis().same_crs(*points.crs, *given.crs)) {
        tell(fmt::format("warning: {}: {} {} replaces its own {}; the coordinates are not reprojected",
                         points.file, given.option, given.crs->name, points.crs->name));
    }
    return given.crs;
}

std::optional<std::size_t> first_off_globe(const io::Points& points) {
    const std::size_t dimensions = points.coordinates.names.size();
    for (std::size_t row = 0; row < points.coordinates.rows(); ++row) {
        const auto place = std::span(points.coordinates.numbers).subspan(row * dimensions);
        if (!detail::shepard::is_on_globe(place[0], place[1])) return row;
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

/// What corrects the samples' system also corrects the same system in the targets' file, unless the
/// coordinates show that only the samples' label was wrong.
MaybeCrs crs_of_targets(const IdwInputs& inputs, const GivenCrs& for_samples, const GivenCrs& for_targets) {
    const io::Points& targets = *inputs.targets;
    const MaybeCrs& own = targets.crs;
    const bool is_shared =
        for_samples.is_given && !for_targets.is_given && own && inputs.known.crs &&
        gis().same_crs(*own, *inputs.known.crs) &&
        (!is_geographic(own) || !first_off_globe(inputs.known) || first_off_globe(targets));
    if (!is_shared) return crs_in_force(targets, for_targets);
    if (!inputs.crs || !gis().same_crs(*own, *inputs.crs)) {
        tell(
            fmt::format("warning: {}: --crs replaces its {} too, since the samples' file has the same; "
                        "--at-crs names the targets' system apart",
                        targets.file, own->name));
    }
    return inputs.crs;
}

std::string advice_to_name(const GivenCrs& given) {
    return fmt::format("name their system with {0}, or pass '{0} none'", given.option);
}

/// For samples without a system beside targets with one.
io::Crs presume_crs(const IdwInputs& inputs, const io::Crs& of_targets) {
    io::Crs crs = inputs.lonlat && of_targets.kind == Kind::planar ? wgs84() : of_targets;
    if (crs.kind == Kind::planar && is_named_in_degrees(inputs.known)) {
        throw Error(fmt::format("{} is in {}, but the names in {} tell of degrees; pass --lonlat or --crs",
                                inputs.targets->file, crs.name, inputs.known.file));
    }
    if (!inputs.lonlat && inputs.known.layer_crs && gis().same_crs(crs, *inputs.known.layer_crs)) {
        throw Error(
            fmt::format("{} is in {}, which does not apply to the samples' coordinates; name their "
                        "system with --crs, or pass '--crs none'",
                        inputs.targets->file, crs.name));
    }
    tell(fmt::format("{}: it names no system, so it is taken to be in {}; --crs names another",
                     inputs.known.file, crs.name));
    return crs;
}

void settle_lonlat(IdwInputs& inputs) {
    const io::Points& known = inputs.known;
    if (inputs.lonlat && is_planar(inputs.crs)) {
        throw UsageError(
            fmt::format("--lonlat needs degrees, but the samples' system {} is projected", inputs.crs->name));
    }
    if (is_geographic(inputs.crs) && known.coordinates.names.size() == 3) {
        throw UsageError(fmt::format(
            "--coords: three coordinates need a projected system, but {} is geographic", inputs.crs->name));
    }
    if (is_geographic(inputs.crs) && !std::exchange(inputs.lonlat, true)) {
        tell(fmt::format("{} is geographic, so distances are great-circle metres on the Earth",
                         inputs.crs->name));
    }
    if (!inputs.lonlat && is_named_in_degrees(known)) {
        tell(fmt::format("{}: degrees are treated as plane coordinates; {} measures true distances",
                         known.file, inputs.crs ? "a geographic --crs" : "--lonlat"));
    }
}

void check_x_is_first(const io::Points& known) {
    const std::optional<io::AxisPair> axes = io::axes_among(known.coordinates.names);
    if (axes && (axes->x != 0 || axes->y != 1)) {
        throw UsageError("--coords: name the easting or longitude first, then the northing or latitude");
    }
}

void move_targets(IdwInputs& inputs, const io::Crs& from) {
    const io::Points& targets = *inputs.targets;
    const std::size_t dimensions = targets.coordinates.names.size();
    std::vector<double>& moved = inputs.moved_targets = targets.coordinates.numbers;
    gis().transform(from, *inputs.crs, moved, dimensions);
    const auto lost = std::ranges::find_if(moved, [](double number) { return !std::isfinite(number); });
    if (lost != moved.end()) {
        throw Error(
            fmt::format("{}: {}: this place in {} has no counterpart in {}", targets.file,
                        targets.places.of(static_cast<std::size_t>(lost - moved.begin()) / dimensions),
                        from.name, inputs.crs->name));
    }
    tell(fmt::format("{}: transformed from {} to the samples' {}; the output keeps its own coordinates",
                     targets.file, from.name, inputs.crs->name));
}

void settle_targets(IdwInputs& inputs, const MaybeCrs& own, const GivenCrs& given) {
    const io::Points& targets = *inputs.targets;
    if (own && inputs.crs && !gis().same_crs(*own, *inputs.crs)) {
        check_x_is_first(inputs.known);
        return move_targets(inputs, *own);
    }
    if (own) return;
    if (inputs.lonlat) check_degrees(targets, "name their system with --at-crs");
    if (!given.is_given && is_planar(inputs.crs) && is_named_in_degrees(targets) &&
        !is_named_in_degrees(inputs.known)) {
        const std::string doubt = fmt::format(
            "{}: its names tell of degrees, but the samples are in {}; name its system, as in "
            "--at-crs EPSG:4326",
            targets.file, inputs.crs->name);
        if (inputs.known.crs) throw Error(doubt);
        // Scripts rely on --crs being accepted beside any two CSV files.
        tell(fmt::format("warning: {}", doubt));
    }
}

}  // namespace

GivenCrs given_crs(const std::string& option, const std::optional<std::string>& definition) {
    GivenCrs given{option, definition.has_value()};
    if (!definition || definition == "none") return given;
    const io::Gis& gdal = gis();
    try {
        given.crs = gdal.crs(*definition);
    } catch (const ArgumentError& error) {
        throw UsageError(fmt::format("{}: {}", option, error.what()));
    }
    if (given.crs->kind == Kind::other) {
        throw UsageError(fmt::format("{}: {} {}", option, given.crs->name, unmeasurable));
    }
    return given;
}

void settle_crs(IdwInputs& inputs, const GivenCrs& for_samples, const GivenCrs& for_targets) {
    const io::Points& known = inputs.known;
    inputs.crs = crs_in_force(known, for_samples);
    const MaybeCrs of_targets =
        inputs.targets ? crs_of_targets(inputs, for_samples, for_targets) : std::nullopt;
    if (is_geographic(of_targets)) {
        const bool is_like_samples = is_geographic(known.crs) && !for_samples.is_given;
        check_degrees(*inputs.targets, advice_to_name(is_like_samples ? for_samples : for_targets));
    }
    if (of_targets && !inputs.crs && (inputs.lonlat || !for_samples.is_given)) {
        inputs.crs = presume_crs(inputs, *of_targets);
    }
    settle_lonlat(inputs);
    if (inputs.lonlat) {
        check_x_is_first(known);
        check_degrees(known, inputs.crs ? advice_to_name(for_samples) : "leave out --lonlat");
    }
    if (inputs.targets) settle_targets(inputs, of_targets, for_targets);
}

io::Crs wgs84() {
    return gis().crs("EPSG:4326");
}

}  // namespace clarion::cli
