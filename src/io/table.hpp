#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/cell.hpp"
#include "io/layout.hpp"

namespace clarion::io {

/// Receives a sentence about something that was skipped or assumed.
using Notify = std::function<void(const std::string&)>;

/// The first cell of some kind in a column.
struct Sighting {
    std::size_t line = 0;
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
};

/// The user's word on a file's decimal mark, and the option that gives it, for messages.
struct DecimalChoice {
    std::optional<DecimalMark> mark;
    std::string option = "--decimal";
};

/// A CSV text with its columns surveyed. The text is the caller's.
class Table {
public:
    Table(std::string_view text, const HeaderTest& is_header, const Notify& notify);

    [[nodiscard]] bool has_header() const { return !layout_.header.empty(); }
    [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

    /// 'column "zinc"', or "column 3" for one without a name.
    [[nodiscard]] std::string label(std::size_t column) const;

    /// These columns, one row after another, with NaN for a missing cell. Text in them is an error.
    [[nodiscard]] std::vector<double> numbers(std::span<const std::size_t> chosen,
                                              const DecimalChoice& decimal) const;

private:
    template <class Visit>
    std::vector<std::size_t> for_each_row(const Visit& visit) const;
    void check_width(std::span<const std::string_view> cells, std::size_t line) const;
    [[nodiscard]] DecimalMark infer_mark(std::span<const std::size_t> chosen, std::string_view option) const;

    std::string_view text_;
    Layout layout_;
    std::vector<Column> columns_;
    std::size_t rows_ = 0;
};

}  // namespace clarion::io
