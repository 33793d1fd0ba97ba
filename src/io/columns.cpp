#include "io/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/axis_name.hpp"
#include "io/csv.hpp"

namespace clarion::io {

namespace {

constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};

Selection unnamed_coordinates(const Table& table, NameSpan wanted) {
    Names names = header_of(table);
    Indices indices = leading_columns(table, std::max<std::size_t>(2, wanted.size()));
    for (std::size_t i = 0; i < indices.size(); ++i) names[indices[i]] = axes.at(i);
    if (!wanted.empty()) indices = find_columns(names, wanted);
    return {indices, Names(axes.begin(), axes.begin() + indices.size())};
}

bool has_y_first(const Selection& coordinates) {
    const std::optional<AxisPair> pair = axes_among(coordinates.names);
    return pair && pair->y == 0;
}

Selection default_coordinates(const Table& table, const Notify& notify) {
    const Names names = header_of(table);
    const std::optional<Selection> usual = select_usual_pair(names);
    Selection found = usual ? *usual : select(names, leading_columns(table, 2));
    if (has_y_first(found)) found = select(names, {found.indices[1], found.indices[0]});
    // E and N also name measurements, such as nitrogen.
    const std::optional<AxisName> x = axis_name(found.names.front());
    if (!usual || (x && x->vocabulary == Vocabulary::e_n)) {
        notify(fmt::format("took {} for the coordinates; --coords chooses others", list_names(found.names)));
    }
    return found;
}

/// The header, or for a file without one: x, y, z for the coordinates and v, or v1, v2, ..., for the rest.
Names names_around(const Table& table, const Selection& coordinates) {
    Names names = header_of(table);
    if (table.has_header()) return names;
    for (std::size_t i = 0; i < coordinates.indices.size(); ++i) names[coordinates.indices[i]] = axes.at(i);
    Indices rest;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i].empty() && table.columns()[i].numbers > 0) rest.push_back(i);
    }
    for (std::size_t i = 0; i < rest.size(); ++i) {
        names[rest[i]] = rest.size() == 1 ? "v" : fmt::format("v{}", i + 1);
    }
    return names;
}

}  // namespace

std::optional<std::string> reason_to_leave_out(const Table& table, std::size_t index) {
    const Column& column = table.columns()[index];
    if (column.texts > column.numbers) {
        return fmt::format("it holds text, such as {} on {}", excerpt(column.first_text->text),
                           table.places().of(column.first_text->row));
    }
    if (column.numbers == 0) return "it is empty";
    if (holds_row_numbers(table, index)) return "it has no name, so it is taken for row numbers";
    return std::nullopt;
}

HeaderTest names_coordinates(Names names) {
    // A column's number would match a row of data.
    const bool by_name = !names.empty() && std::ranges::none_of(names, [](const std::string& name) {
        return Cell(name).is_number();
    });
    return [names = std::move(names), by_name](NameSpan cells) {
        return (by_name && count_present(cells, names) == names.size()) || is_usual_header(cells);
    };
}

SampleCoordinates sample_coordinates(const Table& table, NameSpan wanted, const Notify& notify) {
    SampleCoordinates found{.has_header = table.has_header(), .chosen_by_user = !wanted.empty()};
    if (!found.has_header) {
        found.columns = unnamed_coordinates(table, wanted);
    } else if (found.chosen_by_user) {
        const Names names = header_of(table);
        found.columns = select(names, find_columns(names, wanted));
    } else {
        found.columns = default_coordinates(table, notify);
    }
    const std::string& first = found.columns.names.front();
    if (has_y_first(found.columns)) {
        notify(
            fmt::format("--coords makes {} the x axis, which runs left to right in a grid", excerpt(first)));
    }
    return found;
}

Selection sample_values(const Table& table, const Selection& coordinates, NameSpan wanted,
                        const Notify& notify, const Objection& objection) {
    const Names names = names_around(table, coordinates);
    if (!wanted.empty()) return select(names, find_columns(names, wanted));

    Indices indices;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Column& column = table.columns()[i];
        const bool is_padding = column.name.empty() && column.numbers + column.texts == 0;
        if (is_padding || std::ranges::count(coordinates.indices, i) != 0) continue;
        const std::optional<std::string> reason = objection(table, i);
        if (!reason) {
            indices.push_back(i);
        } else if (!reason->empty()) {
            notify(fmt::format("left out {}: {}", table.label(i), *reason));
        }
    }
    if (indices.empty()) {
        throw Error(fmt::format("there is no column of numbers to interpolate beside the coordinates {}",
                                list_names(coordinates.names)));
    }
    return select(names, indices);
}

}  // namespace clarion::io
