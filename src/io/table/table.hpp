#pragma once

#include <clarion/error.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/table/cell.hpp"

namespace clarion::io {

/// Receives a sentence about something that was skipped or assumed.
using Notify = std::function<void(const std::string&)>;

/// Where the rows of a table are in their file.
struct RowPlaces {
    std::string unit = "line";
    std::vector<std::int64_t> numbers;

    /// "line 12" or "feature 7".
    [[nodiscard]] std::string of(std::size_t row) const { return unit + ' ' + std::to_string(numbers[row]); }

    /// "lines 3, 5", cut short if there are many.
    [[nodiscard]] std::string list() const;
};

/// What one column holds.
struct Column {
    std::string name;  ///< Empty where the header gives none.
    std::size_t numbers = 0;
    std::size_t texts = 0;
    bool shows_decimal_point = false;  ///< Such as 12.5 or 1,234,567.
    bool shows_decimal_comma = false;
    bool shows_thousands = false;  ///< Such as 1,234.5 or 1.234.567.
    bool shows_wkt = false;        ///< Such as POINT (1 2).

    /// Each row's number if decimals follow a point; NaN where it has none.
    std::vector<double> cells;
    /// The rows that mean another number if decimals follow a comma.
    std::vector<std::pair<std::size_t, double>> with_comma;

    /// The spellings, end to end, and where each row's ends. Rows past the last spelling have no entry.
    std::string spellings;
    std::vector<std::size_t> spelling_ends;

    /// A cell as the file has it. Empty for a number, unless the table spells numbers.
    [[nodiscard]] std::string_view spelling(std::size_t row) const;
    /// The spelling, or else the number's digits.
    [[nodiscard]] std::string text(std::size_t row) const;
    [[nodiscard]] bool is_text(std::size_t row) const;
    /// For a column that has one.
    [[nodiscard]] std::size_t first_text() const;

    /// A few texts among numbers are slips, which reading reports.
    [[nodiscard]] bool is_numeric() const { return numbers > 0 && numbers >= texts; }
    [[nodiscard]] bool is_empty() const { return numbers + texts == 0; }
    [[nodiscard]] bool has_only_whole_numbers() const;
};

/// The user's word on a file's decimal mark, and the option that gives it, for messages.
struct DecimalChoice {
    std::optional<DecimalMark> mark;
    std::string option = "--decimal";
};

struct TableTraits {
    bool has_header = true;
    std::string row_unit = "line";
    /// The file is of a kind that often writes 1234 as 1.234.
    bool points_may_group = false;
    /// A spreadsheet's number cells come as C writes them, so no decimal mark can make 1.234 a thousand.
    bool is_sheet = false;
    /// Keeps the spelling of numbers too, such as the zeros of 007.
    bool spells_numbers = false;
};

/// The cells of a file of any format, surveyed as they are added. Each row gives each column one.
class Table {
public:
    Table(std::span<const std::string> names, TableTraits traits);

    /// `place` is the number by which messages call the row.
    void start_row(std::int64_t place) { places_.numbers.push_back(place); }
    void add(std::size_t column, std::string_view text);
    /// NaN is a missing value.
    void add(std::size_t column, double number);

    /// Adds a column with a number for each row so far, and gives its index.
    std::size_t append(std::string name, std::span<const double> numbers);

    /// Drops the other rows. What they showed of the decimal mark still counts.
    void keep_rows(const std::vector<bool>& is_kept);

    /// Makes a number a missing value.
    void blank(std::size_t column, std::size_t row);

    [[nodiscard]] bool has_header() const { return traits_.has_header; }
    [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
    [[nodiscard]] const RowPlaces& places() const { return places_; }
    [[nodiscard]] std::size_t rows() const { return places_.numbers.size(); }

    /// 'column "zinc"', or "column 3" for one without a name.
    [[nodiscard]] std::string label(std::size_t column) const;

    /// Throws the Error "line 12: message".
    [[noreturn]] void fail_at(std::size_t row, const std::string& message) const;

    /// The user's decimal mark, else the file's. An Error if a number in these columns leaves it open.
    [[nodiscard]] DecimalMark decimal_mark(std::span<const std::size_t> used,
                                           const DecimalChoice& decimal) const;

    /// These columns, one row after another, with NaN for a cell that is no number.
    [[nodiscard]] std::vector<double> numbers(std::span<const std::size_t> chosen, DecimalMark mark) const;

private:
    void check_unambiguous(std::size_t column, bool doubts_points, bool doubts_commas,
                           std::string_view option) const;
    void check_sheet_text(std::size_t column, std::string_view option) const;

    TableTraits traits_;
    std::vector<Column> columns_;
    RowPlaces places_;
};

}  // namespace clarion::io
