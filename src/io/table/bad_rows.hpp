#pragma once

#include "io/table/column_lookup.hpp"

namespace clarion::io {

struct BadRow {
    std::size_t row = 0;
    std::string fault;  ///< With the fix.
};

/// The rows that cannot be used. The first is an Error, unless the user asked to skip them.
class BadRows {
public:
    BadRows(Table& table, bool skips) : table_(table), skips_(skips) {}

    void add(const BadRow& bad);

    /// Adds the rows with text in these columns, or with a number too large to interpolate.
    void add_non_numbers(const Indices& columns);

    /// Takes them out of the table, and says which they were. An Error if no row is left.
    void drop(const Notify& notify);

private:
    Table& table_;
    bool skips_;
    std::vector<bool> is_good_;  ///< Empty while all are.
    std::string first_fault_;
};

}  // namespace clarion::io
