#pragma once

#include "io/table/column_lookup.hpp"

namespace clarion::io {

/// One --where. The value "*" stands for any.
struct Condition {
    std::string column;
    std::string value;
};

/// Keeps the rows that meet a condition on each column that has any, and gives those columns. An Error if a
/// value is in no row, or no row is left.
Indices keep_rows_where(Table& table, std::span<const Condition> conditions, const Notify& notify);

}  // namespace clarion::io
