#include "cli/idw_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "cli/console.hpp"
#include "cli/idw_crs.hpp"
#include "io/point_format.hpp"

namespace clarion::cli {

namespace {

Reader decimal_into(io::DecimalChoice& choice) {
    return choice_into<io::DecimalMark>(
        choice.mark, {{"point", io::DecimalMark::point}, {"comma", io::DecimalMark::comma}});
}

std::vector<std::string> to_names(const std::string& text) {
    std::vector<std::string> names = split(text, ',');
    if (std::ranges::any_of(names, &std::string::empty)) reject("column names separated by commas", text);
    return names;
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
        {"POINTS", "FILE", "The samples: CSV, GeoPackage, GeoJSON, a shapefile, a spreadsheet, ...",
         text_into(points.path), /*required=*/true},
        {"--coords", "X,Y[,Z]", "Coordinate columns, by name or number", read_coordinates},
        {"--values", "A,B", "Value columns (default: every other numeric one)",
         [this](const std::string& text) { columns.values = to_names(text); }},
        {points.layer.option, "NAME", "The layer or sheet of POINTS", text_into(points.layer.name)},
        {points.decimal.option, "point|comma", "The decimal mark in POINTS, where 1,234 leaves it open",
         decimal_into(points.decimal)},
        {"--crs", "CRS|none", "The system of POINTS, such as EPSG:28992 (default: the file's own)",
         text_into(crs)},
        flag("--lonlat", "Coordinates are degrees; distances are great-circle metres", lonlat),
        {"--at", "FILE", "A file of places to interpolate at, instead of a grid", text_into(targets.path)},
        {targets.layer.option, "NAME", "As --layer, for that file", text_into(targets.layer.name)},
        {targets.decimal.option, "point|comma", "As --decimal, for that file", decimal_into(targets.decimal)},
        {"--at-crs", "CRS|none", "As --crs, for that file", text_into(targets_crs)},
    };
}

std::vector<std::filesystem::path> InputOptions::files() const {
    std::vector<std::filesystem::path> all = io::files_of(points.path);
    if (has_targets()) std::ranges::copy(io::files_of(targets.path), std::back_inserter(all));
    for (const std::optional<std::string>& may_name_a_file : {crs, targets_crs}) {
        if (may_name_a_file) all.emplace_back(*may_name_a_file);
    }
    return all;
}

void InputOptions::check() const {
    if (!has_targets() && (targets.layer.name || targets_crs)) {
        throw UsageError(fmt::format("{} goes with --at", targets_crs ? "--at-crs" : targets.layer.option));
    }
    if (lonlat && columns.coordinates.size() == 3) {
        throw UsageError("--lonlat measures on a sphere's surface, so --coords takes two columns with it");
    }
    check_layer(points);
    check_layer(targets);
}

IdwInputs InputOptions::read() const {
    // GDAL loads while the samples are read.
    std::future<GivenCrs> pending = std::async([this] { return given_crs("--crs", crs); });
    IdwInputs inputs{.known = io::read_samples(points, columns, tell), .lonlat = lonlat};
    const GivenCrs for_samples = pending.get();
    const GivenCrs for_targets = given_crs("--at-crs", targets_crs);
    if (has_targets()) {
        inputs.targets =
            io::read_targets(targets, inputs.known.source, /*same_units=*/!for_targets.crs, tell);
    }
    settle_crs(inputs, for_samples, for_targets);
    return inputs;
}

}  // namespace clarion::cli
