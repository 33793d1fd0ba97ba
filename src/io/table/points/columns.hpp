#pragma once

#include "io/table/column_lookup.hpp"
#include "io/table/csv/layout.hpp"
#include "io/table/points/axis_name.hpp"

namespace clarion::io {

/// The samples' coordinate columns, and how they came to be chosen.
struct SampleCoordinates {
    Selection columns;
    bool has_header = false;
    bool chosen_by_user = false;
    bool are_chosen_fields = false;  ///< Then targets give their fields of these names, before any points.
    /// Neither their names nor the user said which is x.
    bool has_presumed_order = false;
    /// As --coords would name them.
    Names spelled;
    /// The column that may be a third coordinate beside two that were not chosen by the user.
    std::optional<std::string> unused_third;
    std::size_t table_width = 0;
};

/// Knows a header by these coordinate names, or by the usual ones.
HeaderTest names_coordinates(Names names);

/// The columns that `wanted` gives by name or number. Without any: the usual pair that is most `like` the
/// targets', else the first two of three numeric columns. More numeric columns are an Error.
SampleCoordinates sample_coordinates(const Table& table, NameSpan wanted, const std::optional<AxisName>& like,
                                     const Notify& notify);

/// The targets' column for each of the samples' coordinates: by name, else by axis, or without a header by
/// position. A pairing that cannot be known, or names at odds with `same_units`, are an Error.
Selection target_coordinates(const Table& table, const SampleCoordinates& samples, bool same_units,
                             const Notify& notify);

/// Without row numbers.
Indices numeric_columns(const Table& table);

/// Why a column is not one of values; nothing if it is one. An empty reason goes unsaid.
using Objection = std::function<std::optional<std::string>(std::size_t column)>;

/// Objects to text, emptiness, row numbers and identifiers.
std::optional<std::string> reason_to_leave_out(const Table& table, std::size_t index);

/// The columns that `wanted` gives by name or number. Without any: all others that meet no objection.
Selection sample_values(const Table& table, const Selection& coordinates, NameSpan wanted,
                        const Notify& notify, const Objection& objection);

}  // namespace clarion::io
