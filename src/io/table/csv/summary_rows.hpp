#pragma once

#include <deque>

#include "io/table/bad_rows.hpp"

namespace clarion::io {

/// The last rows of a table, as far as they have labels such as "Total" and "Mean".
class SummaryRows {
public:
    /// Sees each row once the table has it.
    void add(const Table& table, std::span<const std::string_view> cells);

    /// The table's rows that sum up those above them. A place may be called Total, so the numbers in these
    /// columns must agree as well.
    [[nodiscard]] std::vector<BadRow> find(const Table& table, std::span<const std::size_t> used,
                                           DecimalMark mark) const;

private:
    struct Row {
        std::int64_t line = 0;
        std::string label;
        std::vector<std::string> cells;
    };

    std::deque<Row> rows_;
};

}  // namespace clarion::io
