#include "io/feature_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/axis_name.hpp"
#include "io/csv.hpp"
#include "io/csv_table.hpp"
#include "io/target_columns.hpp"
#include "io/text.hpp"

namespace clarion::io {

namespace {

std::string sheet_as_csv(PointLayer& layer) {
    std::string text;
    for (Feature row; layer.next(row); text += '\n') {
        for (std::size_t i = 0; i < row.fields.size(); ++i) {
            if (i > 0) text += ',';
            if (auto* cell = std::get_if<std::string>(&row.fields[i])) {
                std::ranges::replace_if(*cell, is_line_end, ' ');  // Lines then count as rows do.
                text += csv_cell(*cell);
            } else if (const double number = std::get<double>(row.fields[i]); !std::isnan(number)) {
                text += fmt::format("{}", number);
            }
        }
    }
    return text;
}

void add_fields(Table& table, const Feature& feature) {
    table.start_row(feature.id);
    for (std::size_t i = 0; i < feature.fields.size(); ++i) {
        if (const auto* text = std::get_if<std::string>(&feature.fields[i])) {
            table.add(i, trim(*text));
        } else {
            table.add(i, std::get<double>(feature.fields[i]));
        }
    }
}

/// Allows for the digits that a format drops.
bool repeats(const Table& table, std::size_t column, std::size_t axis) {
    return std::ranges::equal(
        table.columns()[column].cells, table.columns()[axis].cells,
        [](double a, double b) { return std::isnan(b) || std::abs(a - b) <= 1e-7 + 1e-12 * std::abs(b); });
}

/// The fields with usual names, such as the easting and northing that a layer was made from.
Indices coordinate_fields(const Table& table) {
    Indices found;
    Names names = header_of(table);
    while (const std::optional<Selection> pair = select_usual_pair(names)) {
        // E and N also name measurements.
        const bool is_certain = axis_name(pair->names.front())->vocabulary != Vocabulary::e_n;
        for (const std::size_t index : pair->indices) {
            if (is_certain) found.push_back(index);
            names[index].clear();
        }
    }
    return found;
}

bool is_empty(const Column& column) {
    return column.numbers + column.texts == 0;
}

/// Formats such as GPX have dozens of fields that few files fill, so one note serves for all.
void tell_of_empty_fields(const Table& table, const Notify& notify) {
    Names empty;
    for (const Column& column : table.columns()) {
        if (is_empty(column)) empty.push_back(column.name);
    }
    if (!empty.empty()) notify(fmt::format("left out what is empty: {}", list_names(empty)));
}

}  // namespace

FeatureTable feature_table(PointLayer& layer, const HeaderTest& is_header, const Notify& notify) {
    const LayerFacts& facts = layer.facts();
    for (const std::string& note : facts.notes) notify(note);
    if (facts.is_sheet) return {csv_table(sheet_as_csv(layer), is_header, notify)};

    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    Table table(facts.field_names, /*has_header=*/true, "feature");
    GeometryColumns geometry{.crs = facts.crs};
    std::array<std::vector<double>, 3> axes;
    bool has_geometry = false;
    for (Feature feature; layer.next(feature);) {
        has_geometry |= feature.has_geometry;
        if (feature.points.empty()) {
            if (!geometry.first_fault) geometry.first_fault = Sighting{table.rows(), feature.fault};
            feature.points.push_back({none, none, none});
        }
        for (const auto& point : feature.points) {
            add_fields(table, feature);
            for (std::size_t axis = 0; axis < axes.size(); ++axis) axes[axis].push_back(point[axis]);
        }
    }
    if (table.rows() == 0) throw Error("its layer has no features");
    if (!has_geometry) return {std::move(table)};

    const auto name = [&table](const std::string& axis) {
        // A field keeps its name, so that z is never a layer's unused heights.
        return matches(header_of(table), axis).empty() ? axis : "geometry_" + axis;
    };
    geometry.x = table.append(name("x"), axes[0]);
    geometry.y = table.append(name("y"), axes[1]);
    if (std::ranges::any_of(axes[2], [](double z) { return !std::isnan(z); })) {
        geometry.z = table.append(name("z"), axes[2]);
    }
    return {std::move(table), std::move(geometry)};
}

SampleCoordinates FeatureTable::sample_coordinates(NameSpan wanted, const Notify& notify) const {
    if (!geometry || !wanted.empty()) return io::sample_coordinates(table, wanted, notify);
    return {.columns = {{geometry->x, geometry->y}, {"x", "y"}}, .has_header = true};
}

Selection FeatureTable::sample_values(const Selection& coordinates, NameSpan wanted,
                                      const Notify& notify) const {
    if (!geometry || !wanted.empty()) return io::sample_values(table, coordinates, wanted, notify);
    const Indices named = coordinate_fields(table);
    tell_of_empty_fields(table, notify);
    bool has_values = false;  // The fields are asked about before z.
    const auto objection = [&](const Table&, std::size_t index) -> std::optional<std::string> {
        const Column& column = table.columns()[index];
        if (index == geometry->x || index == geometry->y || is_empty(column)) return "";
        if (index == geometry->z) {
            if (std::ranges::none_of(column.cells, [](double z) { return std::abs(z) > 0; })) return "";
            if (has_values) return "it is the points' height; --values or --coords can name it";
            notify("took the points' heights for the values");
            return std::nullopt;
        }
        if (auto reason = reason_to_leave_out(table, index)) return reason;
        if (std::ranges::count(named, index) != 0 ||
            (table.rows() > 2 &&
             (repeats(table, index, geometry->x) || repeats(table, index, geometry->y)))) {
            return "it holds a coordinate";
        }
        if (names_identifier(column.name)) return "it is named like an identifier; --values can name it";
        has_values = true;
        return std::nullopt;
    };
    return io::sample_values(table, coordinates, wanted, notify, objection);
}

Selection FeatureTable::target_coordinates(const SampleCoordinates& samples, bool same_units,
                                           const Notify& notify) const {
    if (!geometry) return io::target_coordinates(table, samples, same_units, notify);
    Selection found = samples.columns;
    const AxisPair axes = axes_among(found.names).value_or(AxisPair{0, 1});
    const Names header = header_of(table);
    for (std::size_t i = 0; i < found.names.size(); ++i) {
        if (i == axes.x || i == axes.y) {
            found.indices[i] = i == axes.x ? geometry->x : geometry->y;
            found.names[i] = std::string(i == axes.x ? "x" : "y");
        } else {
            const bool takes_z = geometry->z && matches(header, found.names[i]).empty();
            found.indices[i] = takes_z ? *geometry->z : find_columns(header, {&found.names[i], 1}).front();
            if (takes_z)
                notify(fmt::format("took the points' heights for the samples' {}", excerpt(found.names[i])));
            found.names[i] = header[found.indices[i]];
        }
    }
    return found;
}

std::optional<Crs> FeatureTable::crs_of(const Selection& coordinates, const Notify& notify) const {
    if (!geometry || !geometry->crs) return std::nullopt;
    const AxisPair axes = axes_among(coordinates.names).value_or(AxisPair{0, 1});
    if (repeats(table, coordinates.indices[axes.x], geometry->x) &&
        repeats(table, coordinates.indices[axes.y], geometry->y) &&
        table.columns()[geometry->x].numbers > 0) {
        return geometry->crs;
    }
    notify(fmt::format("{} are not its points, so its system {} is not applied",
                       list_names(coordinates.names), geometry->crs->name));
    return std::nullopt;
}

void FeatureTable::check_complete(const Selection& coordinates) const {
    for (const std::size_t index : coordinates.indices) {
        if (geometry && geometry->first_fault && index >= geometry->x) {
            table.fail_at(geometry->first_fault->row,
                          geometry->first_fault->text +
                              "; correct or delete it, or take the coordinates from fields with --coords");
        }
        if (const auto& gap = table.columns()[index].first_missing) {
            table.fail_at(gap->row,
                          fmt::format("the coordinate in {} is missing ({}); fill it in or delete the row",
                                      table.label(index), excerpt(gap->text)));
        }
    }
}

}  // namespace clarion::io
