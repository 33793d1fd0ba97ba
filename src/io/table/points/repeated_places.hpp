#pragma once

#include "io/table/column_lookup.hpp"

namespace clarion::io {

struct ColumnRoles {
    Indices place;  ///< The coordinates, and the columns that the user has spoken for in --where.
    Indices values;
    bool are_values_chosen = false;
};

/// Samples at one place are averaged, which suits replicates but not January and July. Throws an Error if
/// most places repeat with different values, and a column such as a date tells the repeats apart.
void check_repeated_places(const Table& table, const ColumnRoles& roles);

}  // namespace clarion::io
