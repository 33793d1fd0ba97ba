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

#include "io/cell.hpp"

namespace clarion::io {

/// Receives a sentence about something that was skipped or assumed.
using Notify = std::function<void(const std::string&)>;

/// Where the rows of a table are in their file.
struct RowPlaces {
    std::string unit = "line";
    std::vector<std::int64_t> numbers;

    /// "line 12" or "feature 7".
    [[nodiscard]] std::string of(std::size_t row) const { return unit + ' ' + std::to_string(numbers[row]); }
};

/// The first cell of some kind in a column.
struct Sighting {
    std::size_t row = 0;
    std::string text;
};

/// What one column holds.
struct Column {
    std::string name;  ///< Empty where the header gives none.
    std::size_t numbers = 0;
    std::size_t texts = 0;
    std::optional<Sighting> first_text;
    std::optional<Sighting> first_missing;
    std::optional<Sighting> first_ambiguous_point;  ///< Such as 1.234.
    std::optional<Sighting> first_ambiguous_comma;  ///< Such as 1,234.
    bool shows_decimal_point = false;               ///< Such as 12.5 or 1,234,567.
    bool shows_decimal_comma = false;
    bool shows_thousands = false;  ///< Such as 1,234.5 or 1.234.567.
    bool shows_wkt = false;        ///< Such as POINT (1 2).

    /// Each row's number if decimals follow a point; NaN where it is missing. Empty once there is a text.
    std::vector<double> cells;
    /// The rows that mean another number if decimals follow a comma.
    std::vector<std::pair<std::size_t, double>> with_comma;
};

/// The user's word on a file's decimal mark, and the option that gives it, for messages.
struct DecimalChoice {
    std::optional<DecimalMark> mark;
    std::string option = "--decimal";
};

/// The cells of a file of any format, surveyed as they are added. Each row gives each column one.
class Table {
public:
    /// `points_may_group` says that the file is of a kind that often writes 1234 as 1.234.
    Table(std::span<const std::string> names, bool has_header, std::string row_unit,
          bool points_may_group = false);

    /// `place` is the number by which messages call the row.
    void start_row(std::int64_t place) { places_.numbers.push_back(place); }
    void add(std::size_t column, std::string_view text);
    /// NaN is a missing value.
    void add(std::size_t column, double number);

    /// Adds a column with a number for each row so far, and gives its index.
    std::size_t append(std::string name, std::span<const double> numbers);

    [[nodiscard]] bool has_header() const { return has_header_; }
    [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
    [[nodiscard]] const RowPlaces& places() const { return places_; }
    [[nodiscard]] std::size_t rows() const { return places_.numbers.size(); }

    /// 'column "zinc"', or "column 3" for one without a name.
    [[nodiscard]] std::string label(std::size_t column) const;

    /// Throws the Error "line 12: message".
    [[noreturn]] void fail_at(std::size_t row, const std::string& message) const;

    /// These columns, one row after another, with NaN for a missing cell. Text in them is an error, as is
    /// a number too large to interpolate.
    [[nodiscard]] std::vector<double> numbers(std::span<const std::size_t> chosen,
                                              const DecimalChoice& decimal) const;

private:
    [[nodiscard]] DecimalMark infer_mark(std::span<const std::size_t> chosen, std::string_view option) const;

    bool has_header_;
    bool points_may_group_;
    std::vector<Column> columns_;
    RowPlaces places_;
};

}  // namespace clarion::io
