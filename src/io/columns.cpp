#include "io/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/csv.hpp"
#include "io/text.hpp"

namespace clarion::io {

namespace {

using Names = std::vector<std::string>;
using NameSpan = std::span<const std::string>;
using Indices = std::vector<std::size_t>;

constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};

/// In order of preference, spelled as key() gives them.
constexpr std::array<std::array<std::string_view, 2>, 12> usual_names{{
    {"x", "y"},
    {"easting", "northing"},
    {"east", "north"},
    {"xcoord", "ycoord"},
    {"xcoordinate", "ycoordinate"},
    {"coordx", "coordy"},
    {"pointx", "pointy"},
    {"utmx", "utmy"},
    {"lon", "lat"},
    {"long", "lat"},
    {"lng", "lat"},
    {"longitude", "latitude"},
}};

/// A name without its letter case, word breaks and unit: "X_Coord (m)" gives "xcoord".
std::string key(std::string_view name) {
    std::string letters = lower_case(name.substr(0, name.find_first_of("([", 1)));
    std::erase_if(letters, [](char c) { return c == ' ' || c == '_' || c == '.'; });
    return letters;
}

/// The columns spelled exactly so, else those that match more loosely.
Indices matches(NameSpan names, std::string_view wanted) {
    Indices exact;
    Indices loose;
    const std::string wanted_key = key(wanted);
    const bool has_unit = wanted.find_first_of("([", 1) != std::string_view::npos;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == wanted) exact.push_back(i);
        if (has_unit ? lower_case(names[i]) == lower_case(wanted) : key(names[i]) == wanted_key) {
            loose.push_back(i);
        }
    }
    return exact.empty() ? loose : exact;
}

std::size_t count_present(NameSpan names, NameSpan wanted) {
    return std::ranges::count_if(wanted, [&](const auto& name) { return !matches(names, name).empty(); });
}

/// Empty where the header has no usual pair.
Names usual_pair(NameSpan names) {
    Names keys(names.size());
    std::ranges::transform(names, keys.begin(), key);
    for (const auto& [x, y] : usual_names) {
        if (std::ranges::count(keys, x) != 0 && std::ranges::count(keys, y) != 0) {
            return {std::string(x), std::string(y)};
        }
    }
    return {};
}

std::string list(NameSpan names) {
    constexpr std::size_t most = 20;
    Names shown(std::min(most, names.size()));
    std::ranges::transform(names.first(shown.size()), shown.begin(), excerpt);
    return fmt::format("{}{}", fmt::join(shown, ", "), names.size() > most ? ", ..." : "");
}

Names header_of(const Table& table) {
    Names names;
    for (const Column& column : table.columns()) names.push_back(column.name);
    return names;
}

std::size_t find_column(NameSpan names, const std::string& wanted) {
    const Indices found = matches(names, wanted);
    if (found.size() == 1) return found.front();
    if (found.size() > 1) {
        throw Error(fmt::format("columns {} and {} are both named {}; rename one", found[0] + 1, found[1] + 1,
                                excerpt(wanted)));
    }
    std::size_t number = 0;
    if (std::ranges::all_of(wanted, is_digit)) {
        std::from_chars(wanted.data(), wanted.data() + wanted.size(), number);
    }
    if (number < 1 || number > names.size()) {
        throw Error(fmt::format("there is no column {}; the columns are {}", excerpt(wanted), list(names)));
    }
    return number - 1;
}

Indices find_columns(NameSpan names, NameSpan wanted) {
    Indices indices;
    for (const std::string& name : wanted) {
        const std::size_t index = find_column(names, name);
        if (std::ranges::count(indices, index) != 0) {
            throw Error(fmt::format("column {} is asked for twice", excerpt(name)));
        }
        indices.push_back(index);
    }
    return indices;
}

Selection select(NameSpan names, Indices indices) {
    Selection selection{std::move(indices)};
    for (const std::size_t index : selection.indices) {
        selection.names.push_back(names[index].empty() ? fmt::format("column{}", index + 1) : names[index]);
    }
    return selection;
}

/// R and pandas write row numbers as a first column without a name.
bool holds_row_numbers(const Table& table, std::size_t index) {
    return index == 0 && table.has_header() && table.columns().front().name.empty();
}

/// Passes over labels, but not over "12 m" or "5°30'": those are coordinates that need correcting.
Indices leading_columns(const Table& table, std::size_t count) {
    Indices indices;
    for (std::size_t i = 0; i < table.columns().size() && indices.size() < count; ++i) {
        const Column& column = table.columns()[i];
        const char initial = column.first_text ? lower_case(column.first_text->text).front() : 'a';
        const bool holds_labels =
            column.numbers == 0 && ((initial >= 'a' && initial <= 'z') || initial == '#');
        if (!indices.empty() || !(holds_labels || holds_row_numbers(table, i))) indices.push_back(i);
    }
    if (indices.size() < count) {
        throw Error(fmt::format("expected {} columns of coordinates, but found {}", count, indices.size()));
    }
    return indices;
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

/// Empty for a column of values. A few texts among numbers are slips, which reading the column reports.
std::string reason_to_leave_out(const Table& table, std::size_t index) {
    const Column& column = table.columns()[index];
    if (column.texts > column.numbers) {
        return fmt::format("it holds text, such as {} on line {}", excerpt(column.first_text->text),
                           column.first_text->line);
    }
    if (column.numbers == 0) return "it is empty";
    return holds_row_numbers(table, index) ? "it has no name, so it is taken for row numbers" : "";
}

}  // namespace

HeaderTest names_coordinates(Names names) {
    // A column's number would match a row of data.
    const bool by_name = !names.empty() && std::ranges::none_of(names, [](const std::string& name) {
        return Cell(name).is_number();
    });
    return [names = std::move(names), by_name](NameSpan cells) {
        return (by_name && count_present(cells, names) == names.size()) || !usual_pair(cells).empty();
    };
}

Selection sample_coordinates(const Table& table, NameSpan wanted, const Notify& notify) {
    Names names = header_of(table);
    if (!table.has_header()) {
        Indices indices = leading_columns(table, std::max<std::size_t>(2, wanted.size()));
        for (std::size_t i = 0; i < indices.size(); ++i) names[indices[i]] = axes.at(i);
        if (!wanted.empty()) indices = find_columns(names, wanted);
        return {indices, Names(axes.begin(), axes.begin() + indices.size())};
    }
    if (!wanted.empty()) return select(names, find_columns(names, wanted));
    if (const Names usual = usual_pair(names); !usual.empty())
        return select(names, find_columns(names, usual));
    Selection first = select(names, leading_columns(table, 2));
    notify(fmt::format("took {} for the coordinates; --coords chooses others", list(first.names)));
    return first;
}

Selection target_coordinates(const Table& table, NameSpan sample_names, const Notify& notify) {
    const std::size_t dimensions = sample_names.size();
    if (!table.has_header()) {
        const Names names(sample_names.begin(), sample_names.end());
        if (key(names.front()) != "x") notify(fmt::format("no header; took the columns for {}", list(names)));
        return {leading_columns(table, dimensions), names};
    }
    const Names names = header_of(table);
    const std::size_t present = count_present(names, sample_names);
    if (present == dimensions) return select(names, find_columns(names, sample_names));

    Names usual = usual_pair(names);
    if (!usual.empty() && dimensions == 3) {
        usual.emplace_back(matches(names, "z").empty() ? sample_names.back() : "z");
    }
    // With some of the samples' names present, the missing one is a slip that find_columns() reports.
    if (usual.empty() && present > 0) usual.assign(sample_names.begin(), sample_names.end());
    Selection found =
        select(names, usual.empty() ? leading_columns(table, dimensions) : find_columns(names, usual));
    notify(fmt::format("took {} for the samples' {}", list(found.names), list(sample_names)));
    return found;
}

Selection sample_values(const Table& table, const Selection& coordinates, NameSpan wanted,
                        const Notify& notify) {
    const Names names = names_around(table, coordinates);
    if (!wanted.empty()) return select(names, find_columns(names, wanted));

    Indices indices;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Column& column = table.columns()[i];
        const bool is_padding = column.name.empty() && column.numbers + column.texts == 0;
        if (is_padding || std::ranges::count(coordinates.indices, i) != 0) continue;
        if (const std::string reason = reason_to_leave_out(table, i); reason.empty()) {
            indices.push_back(i);
        } else {
            notify(fmt::format("left out {}: {}", table.label(i), reason));
        }
    }
    if (indices.empty()) {
        throw Error(fmt::format("there is no column of numbers to interpolate beside the coordinates {}",
                                list(coordinates.names)));
    }
    return select(names, indices);
}

bool names_longitude(std::string_view name) {
    return std::ranges::any_of(
        usual_names, [name](const auto& pair) { return pair[1].starts_with("lat") && pair[0] == key(name); });
}

}  // namespace clarion::io
