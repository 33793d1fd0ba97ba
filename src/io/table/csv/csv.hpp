#pragma once

#include <clarion/error.hpp>

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace clarion::io {

inline constexpr std::size_t max_csv_columns = 16'384;

/// A fault at one line of a text. Whoever knows the file's name adds it.
class LineError : public Error {
public:
    LineError(std::size_t line, const std::string& message)
        : Error("line " + std::to_string(line) + ": " + message) {}
};

/// Splits text into rows as RFC 4180 does, with any line ends.
class CsvReader {
public:
    /// A `separator` of ' ' stands for any run of spaces and tabs.
    CsvReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

    /// Moves to the next row that has anything in it; false at the end of the text.
    bool next();

    /// The row's cells, unquoted and trimmed. They are valid until the next call of next().
    [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }

    [[nodiscard]] bool is_quoted(std::size_t cell) const { return quoted_[cell]; }

    /// Where the row starts, counted from 1 as an editor does.
    [[nodiscard]] std::size_t line() const { return line_; }

    [[nodiscard]] char separator() const { return separator_; }

private:
    void read_row();
    std::string_view read_cell();
    std::string_view read_plain();
    std::string read_quoted();
    void skip_padding();

    std::string_view rest_;
    char separator_;
    std::size_t line_ = 0;
    std::size_t next_line_ = 1;
    std::vector<std::string_view> cells_;
    std::vector<bool> quoted_;
    std::deque<std::string> unquoted_;
};

/// Text as one cell of a comma-separated file.
std::string csv_cell(std::string_view text);

/// The same, but what a spreadsheet would run as a formula gets a leading '.
std::string csv_text_cell(std::string_view text);

}  // namespace clarion::io
