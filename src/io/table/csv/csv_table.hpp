#pragma once

#include <string_view>

#include "io/table/csv/layout.hpp"
#include "io/table/csv/summary_rows.hpp"

namespace clarion::io {

/// What the options ask of whatever fills a table.
struct TableNeeds {
    bool spells_numbers = false;
    bool skips_bad_rows = false;
};

struct CsvText {
    std::string_view text;
    TableNeeds needs;
    bool is_sheet = false;
};

struct CsvTable {
    Table table;
    SummaryRows summaries;
};

/// How many rows of the table a row of the text gives.
using RowCopies = std::function<std::size_t(std::span<const std::string_view> cells, std::int64_t line)>;

/// The table in a CSV text, without the titles, comments and units around it.
CsvTable csv_table(const CsvText& source, const HeaderTest& is_header, const Notify& notify,
                   const RowCopies& copies_of = {});

}  // namespace clarion::io
