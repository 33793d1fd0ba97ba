#pragma once

#include <string_view>

#include "io/layout.hpp"
#include "io/summary_rows.hpp"

namespace clarion::io {

struct CsvText {
    std::string_view text;
    /// A spreadsheet's number cells come as C writes them, so no decimal mark can make 1.234 a thousand.
    bool is_sheet = false;
};

struct CsvTable {
    Table table;
    SummaryRows summaries;
};

/// How many rows of the table a row of the text gives.
using RowCopies = std::function<std::size_t(std::span<const std::string_view> cells)>;

/// The table in a CSV text, without the titles, comments and units around it.
CsvTable csv_table(const CsvText& source, const HeaderTest& is_header, const Notify& notify,
                   const RowCopies& copies_of = {});

}  // namespace clarion::io
