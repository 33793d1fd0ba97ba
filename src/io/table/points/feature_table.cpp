#include "io/table/points/feature_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/table/csv/csv.hpp"
#include "io/table/points/axis_name.hpp"
#include "io/table/text.hpp"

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
    for (const UsualPair& pair : usual_pairs(header_of(table))) {
        if (pair.x.vocabulary != Vocabulary::e_n) found.insert(found.end(), {pair.columns.x, pair.columns.y});
    }
    return found;
}

/// Formats such as GPX have dozens of fields that few files fill, so one note serves for all.
void tell_of_empty_fields(const Table& table, const Notify& notify) {
    Names empty;
    for (const Column& column : table.columns()) {
        if (column.is_empty()) empty.push_back(column.name);
    }
    if (!empty.empty()) notify(fmt::format("left out what is empty: {}", list_names(empty)));
}

/// Gathers the features' points while a table gathers their fields.
class GeometryBuilder {
public:
    /// Gives the number of rows that the feature takes.
    std::size_t add(Feature& feature) {
        if (feature.points.empty()) {
            constexpr double none = std::numeric_limits<double>::quiet_NaN();
            faults_.emplace(feature.id, feature.fault);
            feature.points.push_back({none, none, none});
        }
        for (const auto& point : feature.points) {
            for (std::size_t axis = 0; axis < axes_.size(); ++axis) axes_[axis].push_back(point[axis]);
        }
        return feature.points.size();
    }

    [[nodiscard]] FeatureTable append_to(Table table, GeometryColumns geometry) const {
        const auto name = [&table](const std::string& axis) {
            // A field keeps its name, so that z is never a layer's unused heights.
            return matches(header_of(table), axis).empty() ? axis : "geometry_" + axis;
        };
        geometry.faults = faults_;
        geometry.x = table.append(name("x"), axes_[0]);
        geometry.y = table.append(name("y"), axes_[1]);
        if (std::ranges::any_of(axes_[2], [](double z) { return !std::isnan(z); })) {
            geometry.z = table.append(name("z"), axes_[2]);
        }
        return {std::move(table), std::move(geometry)};
    }

private:
    std::array<std::vector<double>, 3> axes_;
    std::map<std::int64_t, std::string> faults_;
};

bool has_coordinate_columns(const Table& table, NameSpan wanted) {
    const Names header = header_of(table);
    const auto is_column = [&](const std::string& name) {
        return Cell(name).is_number() || !matches(header, name).empty();
    };
    return is_usual_header(header) || (!wanted.empty() && std::ranges::all_of(wanted, is_column));
}

}  // namespace

FeatureTable feature_table(const CsvText& source, NameSpan coordinates, const Notify& notify) {
    const HeaderTest is_header = names_coordinates({coordinates.begin(), coordinates.end()});
    CsvTable plain = csv_table(source, is_header, notify);
    const std::vector<Column>& columns = plain.table.columns();
    const auto found = std::ranges::find_if(columns, &Column::shows_wkt);
    if (found == columns.end() || has_coordinate_columns(plain.table, coordinates)) {
        return {.table = std::move(plain.table), .summaries = std::move(plain.summaries)};
    }

    const std::size_t wkt = found - columns.begin();
    notify(fmt::format("took the points in {} for the coordinates", plain.table.label(wkt)));
    const Gis& gis = load<Gis>();
    GeometryBuilder points;
    const auto add_points = [&](std::span<const std::string_view> cells, std::int64_t line) {
        Feature feature = gis.read_wkt(std::string(cells[wkt]));
        feature.id = line;
        return points.add(feature);
    };
    const Notify told_already = [](const std::string&) {};
    return points.append_to(csv_table(source, is_header, told_already, add_points).table, {.wkt = wkt});
}

FeatureTable feature_table(PointLayer& layer, const TableNeeds& needs, NameSpan coordinates,
                           const Notify& notify) {
    const LayerFacts& facts = layer.facts();
    for (const std::string& note : facts.notes) notify(note);
    if (facts.is_sheet)
        return feature_table({sheet_as_csv(layer), needs, /*is_sheet=*/true}, coordinates, notify);

    Table table(facts.field_names, {.row_unit = "feature", .spells_numbers = needs.spells_numbers});
    GeometryBuilder points;
    bool has_geometry = false;
    for (Feature feature; layer.next(feature);) {
        has_geometry |= feature.has_geometry;
        for (std::size_t left = points.add(feature); left > 0; --left) add_fields(table, feature);
    }
    if (table.rows() == 0) throw Error("its layer has no features");
    if (!has_geometry) return {std::move(table)};
    return points.append_to(std::move(table), {.crs = facts.crs});
}

SampleCoordinates FeatureTable::sample_coordinates(NameSpan wanted, const std::optional<AxisName>& like,
                                                   const Notify& notify) const {
    if (geometry && wanted.empty())
        return {.columns = {{geometry->x, geometry->y}, {"x", "y"}}, .has_header = true};
    SampleCoordinates found = io::sample_coordinates(table, wanted, like, notify);
    found.are_chosen_fields =
        found.chosen_by_user && (!geometry || std::ranges::count(found.columns.indices, geometry->x) == 0);
    return found;
}

Selection FeatureTable::sample_values(const Selection& coordinates, NameSpan wanted, const Indices& filters,
                                      const Notify& notify) const {
    const Indices named = coordinate_fields(table);
    if (geometry && wanted.empty()) tell_of_empty_fields(table, notify);
    bool has_values = false;  // The fields are asked about before z.
    const auto objection = [&](std::size_t index) -> std::optional<std::string> {
        if (std::ranges::count(filters, index) != 0) return "";
        if (!geometry) return reason_to_leave_out(table, index);
        const Column& column = table.columns()[index];
        if (index == geometry->x || index == geometry->y || index == geometry->wkt || column.is_empty())
            return "";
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
        has_values = true;
        return std::nullopt;
    };
    return io::sample_values(table, coordinates, wanted, notify, objection);
}

Selection FeatureTable::target_coordinates(const SampleCoordinates& samples, bool same_units,
                                           const Notify& notify) const {
    if (!geometry) return io::target_coordinates(table, samples, same_units, notify);
    if (samples.has_presumed_order && samples.has_header) {
        throw Error(
            fmt::format("cannot tell which of the samples' {} goes with its x; name the x first in --coords",
                        list_names(samples.columns.names)));
    }
    Selection found = samples.columns;
    const AxisPair axes = axes_among(found.names).value_or(AxisPair{0, 1});
    const Names header = header_of(table);
    const bool takes_fields = samples.are_chosen_fields && samples.has_header &&
                              count_present(NameSpan(header).first(geometry->x),
                                            Names{found.names[axes.x], found.names[axes.y]}) == 2;
    for (std::size_t i = 0; i < found.names.size(); ++i) {
        if (!takes_fields && (i == axes.x || i == axes.y)) {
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

bool FeatureTable::is_named_in_degrees(const Selection& coordinates) const {
    const auto tells_of_degrees = [](const std::string& name) {
        const std::optional<AxisName> axis = axis_name(name);
        return axis && axis->unit == Unit::degrees;
    };
    if (std::ranges::any_of(coordinates.names, tells_of_degrees)) return true;
    return geometry && coordinates.indices.front() == geometry->x &&
           std::ranges::any_of(usual_pairs(header_of(table)), [&](const UsualPair& pair) {
               return pair.x.unit == Unit::degrees && repeats(table, pair.columns.x, geometry->x) &&
                      repeats(table, pair.columns.y, geometry->y);
           });
}

std::string FeatureTable::missing_coordinate(std::size_t column, std::size_t row) const {
    if (geometry && column >= geometry->x) {
        const auto fault = geometry->faults.find(table.places().numbers[row]);
        if (fault != geometry->faults.end())
            return fault->second + "; correct it, take the coordinates from fields with --coords";
    }
    const std::string_view spelling = table.columns()[column].spelling(row);
    return fmt::format("the coordinate in {} is missing{}; fill it in", table.label(column),
                       spelling.empty() ? "" : fmt::format(" ({})", excerpt(spelling)));
}

}  // namespace clarion::io
