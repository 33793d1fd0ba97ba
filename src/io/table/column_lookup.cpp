#include "io/table/column_lookup.hpp"

#include <fmt/format.h>
#include <clarion/error.hpp>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "io/table/text.hpp"

namespace clarion::io {

namespace {

std::size_t find_column(NameSpan names, const std::string& wanted) {
    const Indices found = matches(names, wanted);
    if (found.size() == 1) return found.front();
    if (found.size() > 1) {
        throw Error(fmt::format("columns {} and {} are both named {}; rename one", found[0] + 1, found[1] + 1,
                                excerpt(wanted)));
    }
    const std::size_t number = base::whole_text_as<std::size_t>(wanted).value_or(0);
    if (number < 1 || number > names.size()) {
        throw Error(
            fmt::format("there is no column {}; the columns are {}", excerpt(wanted), list_names(names)));
    }
    return number - 1;
}

/// Not true of "12 m" or "5°30'": those are coordinates that need correcting.
bool holds_labels(const Column& column) {
    const char initial = column.texts > 0 ? base::lowercase(column.text(column.first_text())).front() : 'a';
    return column.numbers == 0 && ((initial >= 'a' && initial <= 'z') || initial == '#');
}

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return base::lowercase(text);
}

}  // namespace

std::string name_key(std::string_view name) {
    std::string letters = base::lowercase(std::string(name.substr(0, name.find_first_of("([", 1))));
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
        if (has_unit ? base::lowercase(names[i]) == base::lowercase(wanted)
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

Names rejoin_names(NameSpan header, NameSpan pieces) {
    Names names;
    for (std::size_t first = 0; first < pieces.size();) {
        std::size_t count = 1;
        std::string name = pieces[first];
        std::string joined = without_spaces(name);
        for (std::size_t last = first + 1; last < pieces.size(); ++last) {
            joined += ',' + without_spaces(pieces[last]);
            const auto found = std::ranges::find_if(header, [&](const std::string& candidate) {
                return candidate.find(',') != std::string::npos &&
                       (without_spaces(candidate) == joined || name_key(candidate) == joined);
            });
            if (found == header.end()) continue;
            name = *found;
            count = last + 1 - first;
        }
        if (count > 1 && count_present(header, pieces.subspan(first, count)) == count) {
            throw Error(
                fmt::format("{} can name one column or {}; put double quotes around the one, or give the "
                            "columns by number",
                            excerpt(name), count));
        }
        names.push_back(std::move(name));
        first += count;
    }
    return names;
}

bool is_identifier(const Column& column) {
    constexpr auto certain =
        std::to_array<std::string_view>({"id", "fid", "gid", "oid", "uid", "uuid", "objectid", "ogcfid",
                                         "bhid", "holeid", "wellid", "unnamed:0", "#"});
    // These also name measurements, such as a drought index.
    constexpr auto if_whole = std::to_array<std::string_view>(
        {"cat", "index", "no", "nr", "number", "point", "sample", "site", "station"});
    const std::string& name = column.name;
    const std::string key = name_key(name);
    const std::string lower = base::lowercase(name);
    const bool ends_in_word = name.size() > 2 && (name.ends_with("ID") || name.ends_with("Id")) &&
                              name[name.size() - 3] >= 'a' && name[name.size() - 3] <= 'z';
    if (std::ranges::count(certain, key) != 0 || ends_in_word || lower.ends_with("_id") ||
        lower.ends_with(" id") || lower.ends_with(".id") || lower.starts_with("id_")) {
        return true;
    }
    if (key.ends_with("id")) return std::ranges::count(if_whole, key.substr(0, key.size() - 2)) != 0;
    // NO is nitric oxide, and whatever has a unit was measured.
    const bool is_measured = name == "NO" || name.find_first_of("([") != std::string::npos;
    return !is_measured && std::ranges::count(if_whole, key) != 0 && column.has_only_whole_numbers();
}

Indices leading_columns(const Table& table, std::size_t count) {
    Indices indices;
    for (std::size_t i = 0; i < table.columns().size() && indices.size() < count; ++i) {
        const Column& column = table.columns()[i];
        const bool names_rows = holds_labels(column) || is_identifier(column) || holds_row_numbers(table, i);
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
