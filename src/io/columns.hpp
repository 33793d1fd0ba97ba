#pragma once

#include "io/column_lookup.hpp"
#include "io/layout.hpp"

namespace clarion::io {

/// The samples' coordinate columns, and how they came to be chosen.
struct SampleCoordinates {
    Selection columns;
    bool has_header = false;
    bool chosen_by_user = false;
    bool are_chosen_fields = false;  ///< Then targets give their fields of these names, before any points.
};

/// Knows a header by these coordinate names, or by the usual ones.
HeaderTest names_coordinates(Names names);

/// The columns that `wanted` gives by name or number. Without any: those with usual names, else the first
/// two.
SampleCoordinates sample_coordinates(const Table& table, NameSpan wanted, const Notify& notify);

/// Why a column is not one of values; nothing if it is one. An empty reason goes unsaid.
using Objection = std::function<std::optional<std::string>(const Table&, std::size_t column)>;

/// Objects to text, emptiness and row numbers. A few texts among numbers are slips, which reading reports.
std::optional<std::string> reason_to_leave_out(const Table& table, std::size_t index);

/// The columns that `wanted` gives by name or number. Without any: all others that meet no objection.
Selection sample_values(const Table& table, const Selection& coordinates, NameSpan wanted,
                        const Notify& notify, const Objection& objection = reason_to_leave_out);

}  // namespace clarion::io
