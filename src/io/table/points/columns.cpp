#include "io/table/points/columns.hpp"

#include <fmt/format.h>
#include <clarion/error.hpp>

#include <algorithm>
#include <array>

#include "io/table/text.hpp"

namespace clarion::io {

namespace {

constexpr std::array<std::string_view, 3> axis_letters{"x", "y", "z"};

Selection unnamed_coordinates(const Table& table, NameSpan wanted) {
    Names names = header_of(table);
    Indices indices = leading_columns(table, std::max<std::size_t>(2, wanted.size()));
    for (std::size_t i = 0; i < indices.size(); ++i) names[indices[i]] = axis_letters.at(i);
    if (!wanted.empty()) indices = find_columns(names, wanted);
    return {indices, Names(axis_letters.begin(), axis_letters.begin() + indices.size())};
}

void check_few_numeric_columns(const Table& table) {
    const Indices numeric = numeric_columns(table);
    if (numeric.size() <= 3) return;
    if (table.has_header()) {
        throw Error(fmt::format("cannot tell which of {} are the coordinates; name them with --coords X,Y",
                                list_names(select(header_of(table), numeric).names)));
    }
    throw Error(
        fmt::format("it has {} columns of numbers and no header, so any may be the coordinates; give their "
                    "numbers, as in --coords 1,2 or --coords 2,3",
                    numeric.size()));
}

Selection default_coordinates(const Table& table, const std::optional<AxisName>& like, const Notify& notify) {
    const Names names = header_of(table);
    std::optional<Selection> found = select_usual_pair(names, like);
    const bool is_plain = found && !axis_name(found->names.front())->may_be_measured() &&
                          std::ranges::count_if(usual_pairs(names), [](const UsualPair& pair) {
                              return !pair.x.may_be_measured();
                          }) == 1;
    if (!found) {
        check_few_numeric_columns(table);
        const Selection numeric = select(names, numeric_columns(table));
        const std::optional<AxisPair> named = axes_among(numeric.names);
        found = select(names, named ? Indices{numeric.indices[named->x], numeric.indices[named->y]}
                                    : leading_columns(table, 2));
    }
    if (!is_plain) {
        notify(fmt::format("took {} for the coordinates; --coords chooses others", list_names(found->names)));
    }
    return *found;
}

/// The header, or for a file without one: x, y, z for the coordinates and v, or v1, v2, ..., for the rest.
Names names_around(const Table& table, const Selection& coordinates) {
    Names names = header_of(table);
    if (table.has_header()) return names;
    for (std::size_t i = 0; i < coordinates.indices.size(); ++i)
        names[coordinates.indices[i]] = axis_letters.at(i);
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
        const std::size_t row = column.first_text();
        return fmt::format("it holds text, such as {} on {}", excerpt(column.text(row)),
                           table.places().of(row));
    }
    if (column.numbers == 0) return "it is empty";
    if (holds_row_numbers(table, index)) return "it has no name, so it is taken for row numbers";
    if (is_identifier(column)) return "it is named like an identifier; --values can name it";
    return std::nullopt;
}

Indices numeric_columns(const Table& table) {
    Indices numeric;
    for (std::size_t i = 0; i < table.columns().size(); ++i) {
        if (table.columns()[i].is_numeric() && !holds_row_numbers(table, i)) numeric.push_back(i);
    }
    return numeric;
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

SampleCoordinates sample_coordinates(const Table& table, NameSpan wanted, const std::optional<AxisName>& like,
                                     const Notify& notify) {
    SampleCoordinates found{.has_header = table.has_header(), .chosen_by_user = !wanted.empty()};
    if (!found.has_header) {
        if (!found.chosen_by_user) check_few_numeric_columns(table);
        found.columns = unnamed_coordinates(table, wanted);
    } else if (found.chosen_by_user) {
        const Names names = header_of(table);
        found.columns = select(names, find_columns(names, wanted));
    } else {
        found.columns = default_coordinates(table, like, notify);
    }
    found.has_presumed_order =
        !found.chosen_by_user && !(found.has_header && axes_among(found.columns.names));
    const std::string& first = found.columns.names.front();
    if (const std::optional<AxisPair> pair = axes_among(found.columns.names); pair && pair->y == 0) {
        notify(
            fmt::format("--coords makes {} the x axis, which runs left to right in a grid", excerpt(first)));
    }
    return found;
}

Selection sample_values(const Table& table, const Selection& coordinates, NameSpan wanted,
                        const Notify& notify, const Objection& objection) {
    const Names names = names_around(table, coordinates);
    if (!wanted.empty()) return select(names, find_columns(names, rejoin_names(names, wanted)));

    Indices indices;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Column& column = table.columns()[i];
        const bool is_padding = column.name.empty() && column.is_empty();
        if (is_padding || std::ranges::count(coordinates.indices, i) != 0) continue;
        const std::optional<std::string> reason = objection(i);
        if (!reason) {
            indices.push_back(i);
        } else if (!reason->empty()) {
            notify(fmt::format("left out {}: {}", table.label(i), *reason));
        }
    }
    if (indices.empty()) {
        throw Error(fmt::format(
            "there is no column of numbers to interpolate beside the coordinates {}; --values names one",
            list_names(coordinates.names)));
    }
    return select(names, indices);
}

}  // namespace clarion::io
