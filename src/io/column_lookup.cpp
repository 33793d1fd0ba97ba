#include "io/column_lookup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/csv.hpp"
#include "io/text.hpp"
#include "runtime/text.hpp"

namespace clarion::io {

namespace {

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
        throw Error(
            fmt::format("there is no column {}; the columns are {}", excerpt(wanted), list_names(names)));
    }
    return number - 1;
}

/// Not true of "12 m" or "5°30'": those are coordinates that need correcting.
bool holds_labels(const Column& column) {
    const char initial = column.first_text ? detail::lowercase(column.first_text->text).front() : 'a';
    return column.numbers == 0 && ((initial >= 'a' && initial <= 'z') || initial == '#');
}

}  // namespace

std::string name_key(std::string_view name) {
    std::string letters = detail::lowercase(std::string(name.substr(0, name.find_first_of("([", 1))));
    std::erase_if(letters, [](char c) { return c == ' ' || c == '_' || c == '.'; });
    return letters;
}

Indices matches(NameSpan names, const std::string& wanted) {
    Indices exact;
    Indices loose;
    const std::string wanted_key = name_key(wanted);
    const bool has_unit = wanted.find_first_of("([", 1) != std::string::npos;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == wanted) exact.push_back(i);
        if (has_unit ? detail::lowercase(names[i]) == detail::lowercase(wanted)
                     : name_key(names[i]) == wanted_key) {
            loose.push_back(i);
        }
    }
    return exact.empty() ? loose : exact;
}

std::size_t count_present(NameSpan names, NameSpan wanted) {
    return std::ranges::count_if(wanted, [&](const auto& name) { return !matches(names, name).empty(); });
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

bool names_identifier(const std::string& name) {
    constexpr std::array<std::string_view, 17> keys{
        "id", "fid", "gid", "oid",    "objectid", "ogcfid", "cat",  "index",  "unnamed:0",
        "no", "nr",  "#",   "number", "point",    "sample", "site", "station"};
    const std::string key = name_key(name);
    const auto is_spelled = [&](std::string_view word) {
        return key.starts_with(word) && (key.size() == word.size() || key.substr(word.size()) == "id");
    };
    const std::string lower = detail::lowercase(name);
    return std::ranges::any_of(keys, is_spelled) || lower.ends_with("_id") || lower.ends_with(" id") ||
           lower.ends_with(".id") || lower.starts_with("id_");
}

Indices leading_columns(const Table& table, std::size_t count) {
    Indices indices;
    for (std::size_t i = 0; i < table.columns().size() && indices.size() < count; ++i) {
        const Column& column = table.columns()[i];
        const bool names_rows =
            holds_labels(column) || names_identifier(column.name) || holds_row_numbers(table, i);
        if (!indices.empty() || !names_rows) indices.push_back(i);
    }
    if (indices.size() < count) {
        throw Error(fmt::format("expected {} columns of coordinates, but found {}", count, indices.size()));
    }
    return indices;
}

bool holds_row_numbers(const Table& table, std::size_t index) {
    return index == 0 && table.has_header() && table.columns().front().name.empty();
}

Names header_of(const Table& table) {
    Names names;
    for (const Column& column : table.columns()) names.push_back(column.name);
    return names;
}

Selection select(NameSpan names, Indices indices) {
    Selection selection{std::move(indices)};
    for (const std::size_t index : selection.indices) {
        selection.names.push_back(names[index].empty() ? fmt::format("column{}", index + 1) : names[index]);
    }
    return selection;
}

std::string list_names(NameSpan names) {
    constexpr std::size_t most = 20;
    Names shown(std::min(most, names.size()));
    std::ranges::transform(names.first(shown.size()), shown.begin(), excerpt);
    return fmt::format("{}{}", fmt::join(shown, ", "), names.size() > most ? ", ..." : "");
}

}  // namespace clarion::io
