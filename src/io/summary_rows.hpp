#pragma once

#include <deque>

#include "io/table.hpp"

namespace clarion::io {

/// The last rows of a table, as far as they have labels such as "Total" and "Mean".
class SummaryRows {
public:
    /// Sees each row once the table has it.
    void add(const Table& table, std::span<const std::string_view> cells);

    /// A place may be called Total, so a row is an Error only if its numbers in these columns agree as well.
    void check_none(const Table& table, std::span<const std::size_t> used,
                    const DecimalChoice& decimal) const;

private:
    struct Row {
        std::size_t index = 0;
        std::string label;
        std::vector<std::string> cells;
    };

    std::deque<Row> rows_;
};

}  // namespace clarion::io
