#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "io/table/column_lookup.hpp"

namespace clarion::io {

enum class Axis { x, y };

/// The words for a pair of axes, in order of preference. The last two also name measurements.
enum class Vocabulary { x_y, easting_northing, lon_lat, east_north, e_n };

/// `projected` is a length whose unit the name does not give.
enum class Unit { unknown, degrees, projected, metres, kilometres, feet };

/// What a column's name says about the coordinate in it.
struct AxisName {
    Axis axis;
    Vocabulary vocabulary;
    Unit unit;

    [[nodiscard]] bool may_be_measured() const { return vocabulary >= Vocabulary::east_north; }
};

/// Also reads a name such as "site_lat" or "vel_x", which need not be a coordinate's.
std::optional<AxisName> axis_name(std::string_view name);

/// The positions of an x-like and a y-like name.
struct AxisPair {
    std::size_t x;
    std::size_t y;
};

/// For columns that are known to be coordinates: which is x and which y, if exactly one is named like each.
std::optional<AxisPair> axes_among(NameSpan coordinates);

/// Two columns with usual names for x and y.
struct UsualPair {
    AxisPair columns;
    AxisName x;
};

/// In order of preference.
std::vector<UsualPair> usual_pairs(NameSpan header);

/// The columns of the usual pair, x first. Of several it takes the one most `like` another file's; two that
/// are equally good are an Error.
std::optional<Selection> select_usual_pair(NameSpan header, const std::optional<AxisName>& like = {});

/// Whether a name is like "z", "POINT_Z", "sample_depth" or "Elevation (ft)".
bool names_third_axis(std::string_view name);

/// Whether a row has a usual pair of names, and cannot be data.
bool is_usual_header(NameSpan cells);

bool units_conflict(Unit first, Unit second);

/// "degrees", "projected units" and so on.
std::string_view unit_name(Unit unit);

}  // namespace clarion::io
