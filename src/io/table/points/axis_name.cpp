#include "io/table/points/axis_name.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/text.hpp"

namespace clarion::io {

namespace {

struct Stem {
    std::string_view text;
    Axis axis;
    Vocabulary vocabulary;
};

constexpr std::array<Stem, 14> stems{{
    {"x", Axis::x, Vocabulary::x_y},
    {"y", Axis::y, Vocabulary::x_y},
    {"easting", Axis::x, Vocabulary::easting_northing},
    {"east", Axis::x, Vocabulary::east_north},
    {"northing", Axis::y, Vocabulary::easting_northing},
    {"north", Axis::y, Vocabulary::east_north},
    {"longitude", Axis::x, Vocabulary::lon_lat},
    {"long", Axis::x, Vocabulary::lon_lat},
    {"lon", Axis::x, Vocabulary::lon_lat},
    {"lng", Axis::x, Vocabulary::lon_lat},
    {"latitude", Axis::y, Vocabulary::lon_lat},
    {"lat", Axis::y, Vocabulary::lon_lat},
    {"e", Axis::x, Vocabulary::e_n},
    {"n", Axis::y, Vocabulary::e_n},
}};

/// A word that may stand before or after a stem without making it anything but a coordinate.
struct Affix {
    std::string_view text;
    Unit unit = Unit::unknown;
};

/// A word comes before any that it starts with.
constexpr auto affixes = std::to_array<Affix>({
    {"coordinate"},
    {"coord"},
    {"point"},
    {"gps"},
    {"decimal"},
    {"dec"},
    {"wgs84"},
    {"degrees", Unit::degrees},
    {"deg", Unit::degrees},
    {"dd", Unit::degrees},
    {"°", Unit::degrees},
    {"utm", Unit::projected},
    {"metres", Unit::metres},
    {"meters", Unit::metres},
    {"m", Unit::metres},
    {"km", Unit::kilometres},
    {"feet", Unit::feet},
    {"ft", Unit::feet},
});

void take_affixes(std::string_view& text, Unit& unit) {
    const auto is_next = [&text](const Affix& affix) { return text.starts_with(affix.text); };
    for (;;) {
        const auto affix = std::ranges::find_if(affixes, is_next);
        if (affix == affixes.end()) return;
        text.remove_prefix(affix->text.size());
        unit = std::max(unit, affix->unit);
    }
}

std::vector<std::string> words_of(std::string_view name) {
    std::string spaced;
    char previous = ' ';
    for (const char c : name) {
        if (previous >= 'a' && previous <= 'z' && c >= 'A' && c <= 'Z') spaced += ' ';
        spaced += previous = c;
    }
    return base::split(base::lowercase(spaced), " _.-/()[]");
}

Unit unit_among(NameSpan words) {
    Unit unit = Unit::unknown;
    for (const std::string& word : words) {
        const auto affix = std::ranges::find(affixes, word, &Affix::text);
        if (affix != affixes.end()) unit = std::max(unit, affix->unit);
    }
    return unit;
}

AxisName meaning_of(const Stem& stem, Unit stated) {
    if (stated != Unit::unknown || stem.vocabulary == Vocabulary::x_y)
        return {stem.axis, stem.vocabulary, stated};
    return {stem.axis, stem.vocabulary,
            stem.vocabulary == Vocabulary::lon_lat ? Unit::degrees : Unit::projected};
}

/// A stem with nothing but affixes around it: "POINT_X", "lat_dd", "Easting (m)".
std::optional<AxisName> usual_name(std::string_view name) {
    std::string key = name_key(name);
    std::erase(key, '-');
    std::string_view rest = key;
    Unit unit_before = Unit::unknown;
    take_affixes(rest, unit_before);
    for (const Stem& stem : stems) {
        if (!rest.starts_with(stem.text)) continue;
        std::string_view tail = rest.substr(stem.text.size());
        Unit unit = unit_before;
        take_affixes(tail, unit);
        if (tail.empty()) return meaning_of(stem, std::max(unit, unit_among(words_of(name))));
    }
    return std::nullopt;
}

/// The stem among a name's words. A single letter gives way to a whole word, as in "lat_N".
std::optional<AxisName> name_with_stem(std::string_view name) {
    const Names words = words_of(name);
    const Stem* best = nullptr;
    for (const Stem& stem : stems) {
        if (std::ranges::count(words, stem.text) == 0) continue;
        if (best == nullptr || (best->text.size() == 1 && stem.text.size() > 1)) best = &stem;
    }
    if (best == nullptr) return std::nullopt;
    return meaning_of(*best, unit_among(words));
}

bool starts_in_capitals(const std::string& name) {
    return name.front() >= 'A' && name.front() <= 'Z';
}

/// The first column of each spelling.
std::vector<std::pair<std::size_t, AxisName>> usual_columns(NameSpan header, Axis axis) {
    std::vector<std::pair<std::size_t, AxisName>> columns;
    for (std::size_t i = 0; i < header.size(); ++i) {
        const std::optional<AxisName> name = usual_name(header[i]);
        const auto is_same = [&](const auto& earlier) { return header[earlier.first] == header[i]; };
        if (name && name->axis == axis && std::ranges::none_of(columns, is_same))
            columns.emplace_back(i, *name);
    }
    return columns;
}

}  // namespace

std::optional<AxisName> axis_name(std::string_view name) {
    const std::optional<AxisName> usual = usual_name(name);
    return usual ? usual : name_with_stem(name);
}

std::optional<AxisPair> axes_among(NameSpan coordinates) {
    Indices x;
    Indices y;
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
        if (const auto name = axis_name(coordinates[i])) (name->axis == Axis::x ? x : y).push_back(i);
    }
    if (x.size() != 1 || y.size() != 1) return std::nullopt;
    return AxisPair{x.front(), y.front()};
}

std::vector<UsualPair> usual_pairs(NameSpan header) {
    std::vector<UsualPair> pairs;
    const auto y_columns = usual_columns(header, Axis::y);
    for (const auto& [x_index, x] : usual_columns(header, Axis::x)) {
        for (const auto& [y_index, y] : y_columns) {
            if (x.vocabulary == y.vocabulary && !units_conflict(x.unit, y.unit))
                pairs.push_back({{x_index, y_index}, x});
        }
    }
    std::ranges::stable_sort(pairs, {}, [](const UsualPair& pair) { return pair.x.vocabulary; });
    return pairs;
}

std::optional<Selection> select_usual_pair(NameSpan header, const std::optional<AxisName>& like) {
    std::vector<UsualPair> pairs = usual_pairs(header);
    if (pairs.empty()) return std::nullopt;
    const auto rank = [&](const UsualPair& pair) {
        // R calls its row numbers "X", which may stand beside "x" and "y".
        return std::tuple(
            like && units_conflict(like->unit, pair.x.unit), like && like->vocabulary != pair.x.vocabulary,
            pair.x.vocabulary,
            starts_in_capitals(header[pair.columns.x]) != starts_in_capitals(header[pair.columns.y]));
    };
    const auto names = [&](const UsualPair& pair) {
        return Names{header[pair.columns.x], header[pair.columns.y]};
    };
    std::ranges::stable_sort(pairs, {}, rank);
    if (pairs.size() > 1 && rank(pairs[0]) == rank(pairs[1])) {
        throw Error(fmt::format("the coordinates may be {} or {}; choose them with --coords",
                                list_names(names(pairs[0])), list_names(names(pairs[1]))));
    }
    return select(header, find_columns(header, names(pairs[0])));
}

bool names_third_axis(std::string_view name) {
    constexpr auto words =
        std::to_array<std::string_view>({"geometryz", "z", "depth", "elevation", "elev", "ele", "height", "h",
                                         "altitude", "alt", "level", "rl"});
    const auto is_certain = [](const std::string& word) {
        return word == "depth" || word == "elevation" || word == "altitude";
    };
    if (std::ranges::any_of(words_of(name), is_certain)) return true;
    const std::string key = name_key(name);
    std::string_view rest = key;
    Unit unit = Unit::unknown;
    take_affixes(rest, unit);
    return std::ranges::any_of(words, [&](std::string_view word) {
        if (!rest.starts_with(word)) return false;
        std::string_view tail = rest.substr(word.size());
        take_affixes(tail, unit);
        return tail.empty();
    });
}

bool is_usual_header(NameSpan cells) {
    const std::vector<UsualPair> pairs = usual_pairs(cells);
    // Beside numbers, E and N may be hemispheres or wind directions.
    return !pairs.empty() &&
           (pairs.front().x.vocabulary != Vocabulary::e_n ||
            std::ranges::none_of(cells, [](const std::string& cell) { return Cell(cell).is_number(); }));
}

bool units_conflict(Unit first, Unit second) {
    if (first == second || first == Unit::unknown || second == Unit::unknown) return false;
    if (first == Unit::degrees || second == Unit::degrees) return true;
    return first != Unit::projected && second != Unit::projected;
}

std::string_view unit_name(Unit unit) {
    switch (unit) {
        case Unit::degrees: return "degrees";
        case Unit::projected: return "projected units";
        case Unit::metres: return "metres";
        case Unit::kilometres: return "kilometres";
        case Unit::feet: return "feet";
        case Unit::unknown: break;
    }
    return "unknown units";
}

}  // namespace clarion::io
