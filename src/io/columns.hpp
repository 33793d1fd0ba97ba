#pragma once

#include "io/column_lookup.hpp"

namespace clarion::io {

/// The samples' coordinate columns, and how they came to be chosen.
struct SampleCoordinates {
    Selection columns;
    bool has_header = false;
    bool chosen_by_user = false;
};

/// Knows a header by these coordinate names, or by the usual ones.
HeaderTest names_coordinates(Names names);

/// The columns that `wanted` gives by name or number. Without any: those with usual names, else the first
/// two.
SampleCoordinates sample_coordinates(const Table& table, NameSpan wanted, const Notify& notify);

/// The columns that `wanted` gives by name or number. Without any: every other numeric column.
Selection sample_values(const Table& table, const Selection& coordinates, NameSpan wanted,
                        const Notify& notify);

}  // namespace clarion::io
