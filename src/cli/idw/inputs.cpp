#include "cli/idw/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "base/text.hpp"
#include "cli/common/console.hpp"
#include "geo/crs.hpp"
#include "io/table/csv/csv.hpp"
#include "io/table/points/point_format.hpp"
#include "io/table/text.hpp"

namespace clarion::cli {

namespace {

Reader decimal_into(io::DecimalChoice& choice) {
    return choice_into<io::DecimalMark>(
        choice.mark, {{"point", io::DecimalMark::point}, {"comma", io::DecimalMark::comma}});
}

/// A row of CSV, so that a name in double quotes may hold a comma.
io::Names to_names(const std::string& text) {
    constexpr std::string_view expected = "column names separated by commas";
    io::CsvReader reader(text, ',');
    try {
        if (!reader.next()) reject(expected, text);
    } catch (const io::LineError&) {
        reject(expected, text);
    }
    io::Names names(reader.cells().begin(), reader.cells().end());
    if (std::ranges::any_of(names, &std::string::empty)) reject(expected, text);
    return names;
}

io::MissingCodes to_codes(const std::string& text) {
    io::MissingCodes nodata;
    for (const std::string& word : base::fields(text, ',')) {
        const std::optional<double> code = io::parse_number(word);
        if (code) nodata.codes.push_back(*code);
        if (!code && word != "none") reject("numbers such as -9999,-999.9, or none", text);
        nodata.has_no_others |= !code;
    }
    return nodata;
}

io::Condition to_condition(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) reject("COLUMN=VALUE", text);
    return {base::trim(text.substr(0, equals)), base::trim(text.substr(equals + 1))};
}

std::vector<double> to_scale(const std::string& text) {
    std::vector<double> factors;
    for (const std::string& word : base::fields(text, ','))
        number_into(factors.emplace_back(), 1e-12, 1e12)(word);
    if (factors.size() != 2 && factors.size() != 3) reject("a factor for each axis, such as 1,1,100", text);
    return factors;
}

geo::GivenCrs given_crs(const std::string& option, const std::optional<std::string>& definition) {
    if (!definition || definition == "none") return {option, definition.has_value()};
    return {option, true, geo::measurable_crs(option, *definition)};
}

io::RasterFrame frame_of(const std::filesystem::path& raster) {
    const io::Gis& gis = io::load<io::Gis>();
    try {
        return gis.read_frame(raster);
    } catch (const Error& error) {
        throw Error(fmt::format("--like: {}: {}", raster.string(), error.what()));
    }
}

/// Observed values may be kept beside the interpolated ones.
void rename_kept_columns(io::Points& targets, const io::Names& values) {
    for (io::Column& column : targets.kept) {
        const std::string own = column.name;
        while (std::ranges::count(values, column.name) != 0) column.name += "_kept";
        if (column.name != own)
            tell(fmt::format("the targets' {} is written as {}", io::excerpt(own), io::excerpt(column.name)));
    }
}

/// Reads the samples, and the targets if there are any. Of several pairs of coordinates, the samples give the
/// one that suits the options, or else the targets.
geo::Inputs read_points(const InputOptions& options, const std::shared_future<geo::GivenCrs>& given) {
    io::PointFile points = options.points;
    io::PointFile targets = options.targets;
    points.needs = {!options.columns.where.empty(), options.skips_bad_rows};
    targets.needs = {!options.keep.empty(), options.skips_bad_rows};

    io::SampleChoice choice = options.columns;
    io::PointTable samples(points, choice.coordinates, tell);
    std::optional<io::PointTable> places;
    if (choice.coordinates.empty() && samples.has_several_pairs()) {
        const std::optional<io::Crs>& crs = given.get().crs;
        if (options.lonlat || crs) {
            choice.like = io::axis_name(!crs || crs->kind == io::Crs::Kind::geographic ? "lon" : "easting");
        } else if (options.has_targets()) {
            choice.like = places.emplace(targets, io::Names{}, tell).x_axis();
        }
        if (places && !choice.like) {
            throw Error(
                fmt::format("{} has several pairs of coordinates; name the targets' pair with --coords",
                            points.path.string()));
        }
    }
    geo::Inputs inputs{.known = samples.take_samples(choice)};
    if (!options.has_targets()) return inputs;
    if (!places) places.emplace(targets, inputs.known.source.columns.names, tell);
    const bool same_units = !options.targets_crs || options.targets_crs == "none";
    inputs.targets =
        places->take_targets(inputs.known.source, {same_units, options.keep, choice.nodata.codes});
    rename_kept_columns(*inputs.targets, inputs.known.values.names);
    return inputs;
}

void check_layer(const io::PointFile& file) {
    if (file.layer.name && std::filesystem::exists(file.path) && !io::is_gis_file(file.path)) {
        throw UsageError(fmt::format("{}: '{}' is read as CSV, which has no layers", file.layer.option,
                                     file.path.string()));
    }
}

}  // namespace

std::vector<Option> InputOptions::options() {
    const Reader read_coordinates = [this](const std::string& text) {
        columns.coordinates = to_names(text);
        const std::size_t count = columns.coordinates.size();
        if (count != 2 && count != 3) reject("two or three columns", text);
    };
    return {
        file_option("POINTS", "The samples: CSV, GeoPackage, GeoJSON, a shapefile, a spreadsheet, ...",
                    text_into(points.path), /*required=*/true),
        {"--coords", "X,Y[,Z]", "Coordinate columns, by name or number", read_coordinates},
        {"--values", "A,B", "Value columns (default: every other numeric one)",
         [this](const std::string& text) { columns.values = to_names(text); }},
        {"--nodata", "V[,V]|none", "Numbers that mark a missing value, such as -9999",
         [this](const std::string& text) { columns.nodata = to_codes(text); }},
        repeatable({"--where", "COLUMN=VALUE", "Only the samples with this value; * stands for any",
                    [this](const std::string& text) { columns.where.push_back(to_condition(text)); }}),
        flag("--skip-bad-rows", "Leave out the rows that cannot be used, instead of stopping",
             skips_bad_rows),
        {points.layer.option, "NAME", "The layer or sheet of POINTS", text_into(points.layer.name)},
        {points.decimal.option, "point|comma", "The decimal mark in POINTS, where 1,234 leaves it open",
         decimal_into(points.decimal)},
        {"--crs", "CRS|none", "The system of POINTS, such as EPSG:28992 (default: the file's own)",
         text_into(crs)},
        flag("--lonlat", "Coordinates are degrees; distances are great-circle metres", lonlat),
        flag("--planar", "Measure in the plane, even in longitude and latitude", planar),
        {"--scale", "SX,SY[,SZ]", "Multiply each axis before distances are taken",
         [this](const std::string& text) { scale = to_scale(text); }},
        file_option("--at", "A file of places to interpolate at, instead of a grid", text_into(targets.path)),
        {targets.layer.option, "NAME", "As --layer, for that file", text_into(targets.layer.name)},
        {targets.decimal.option, "point|comma", "As --decimal, for that file", decimal_into(targets.decimal)},
        {"--at-crs", "CRS|none", "As --crs, for that file", text_into(targets_crs)},
        {"--keep", "COLUMN,..", "Columns of that file to copy into the result",
         [this](const std::string& text) { keep = to_names(text); }},
        file_option("--like", "A grid with the cells and the system of this raster", text_into(like)),
        file_option("--clip", "No values outside these polygons", text_into(clip)),
    };
}

std::vector<std::filesystem::path> InputOptions::files() const {
    std::vector<std::filesystem::path> all = io::files_of(points.path);
    if (has_targets()) std::ranges::copy(io::files_of(targets.path), std::back_inserter(all));
    if (clip) std::ranges::copy(io::files_of(*clip), std::back_inserter(all));
    if (like) all.push_back(*like);
    for (const std::optional<std::string>& may_name_a_file : {crs, targets_crs}) {
        if (may_name_a_file) all.emplace_back(*may_name_a_file);
    }
    return all;
}

void InputOptions::check() const {
    if (!has_targets() && (targets.layer.name || targets_crs)) {
        throw UsageError(fmt::format("{} goes with --at", targets_crs ? "--at-crs" : targets.layer.option));
    }
    if (!has_targets() && !keep.empty())
        throw UsageError("--keep copies columns of the targets, so it goes with --at");
    if (lonlat && planar) throw UsageError("--lonlat and --planar contradict each other");
    if (scale.size() == 3 && columns.coordinates.size() != 3)
        throw UsageError("--scale has three factors, so --coords must name three columns");
    if (lonlat && columns.coordinates.size() == 3) {
        throw UsageError("--lonlat measures on a sphere's surface, so --coords takes two columns with it");
    }
    check_layer(points);
    check_layer(targets);
}

geo::Inputs InputOptions::read(bool has_grid) const {
    // GDAL loads while the samples are read.
    const std::shared_future<geo::GivenCrs> for_samples =
        std::async([this] { return given_crs("--crs", crs); });
    geo::Inputs inputs = read_points(*this, for_samples);
    const geo::CrsOptions given{for_samples.get(), given_crs("--at-crs", targets_crs), planar, has_grid};
    if (like) inputs.like = frame_of(*like);
    inputs.lonlat = lonlat;
    std::ranges::copy(scale, inputs.scale.begin());
    geo::settle_crs(inputs, given, tell);
    if (inputs.lonlat && !scale.empty())
        throw UsageError(
            "--scale needs a plane, but the places are on the sphere; project them, or pass --planar");
    return inputs;
}

}  // namespace clarion::cli
