#include "io/table/csv/csv.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/table/text.hpp"

namespace clarion::io {

namespace {

std::size_t count_line_ends(std::string_view text) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (is_line_end(text[i]) && !text.substr(i).starts_with("\r\n")) ++count;
    }
    return count;
}

}  // namespace

bool CsvReader::next() {
    while (!rest_.empty()) {
        read_row();
        if (!std::ranges::all_of(cells_, &std::string_view::empty)) return true;
    }
    return false;
}

void CsvReader::read_row() {
    line_ = next_line_++;
    cells_.clear();
    quoted_.clear();
    if (!unquoted_.empty()) unquoted_.clear();
    skip_padding();
    for (;;) {
        if (cells_.size() == max_csv_columns) {
            throw LineError(line_, fmt::format("it is over the limit of {} columns", max_csv_columns));
        }
        quoted_.push_back(rest_.starts_with('"'));
        cells_.push_back(trim(read_cell()));
        if (separator_ == ' ') skip_padding();
        if (rest_.empty()) return;
        if (is_line_end(rest_.front())) return rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
        if (separator_ != ' ') rest_.remove_prefix(1);
        skip_padding();
    }
}

std::string_view CsvReader::read_cell() {
    if (!rest_.starts_with('"')) return read_plain();
    std::string& cell = unquoted_.emplace_back(read_quoted());
    const std::size_t line_ends = count_line_ends(cell);
    next_line_ += line_ends;
    const std::string_view tail = read_plain();
    // A stray quote that a later row's opening quote closes would swallow the rows between them.
    if (line_ends > 0 && !trim(tail).empty()) {
        throw LineError(line_, "a quote (\") opens here and is not closed; close or remove it");
    }
    return cell += tail;
}

std::string_view CsvReader::read_plain() {
    const auto ends_cell = [this](char c) {
        return !is_digit(c) && (c == separator_ || is_line_end(c) || (separator_ == ' ' && c == '\t'));
    };
    const std::string_view cell(rest_.begin(), std::ranges::find_if(rest_, ends_cell));
    rest_.remove_prefix(cell.size());
    return cell;
}

std::string CsvReader::read_quoted() {
    std::string cell;
    for (;;) {
        const std::size_t quote = rest_.find('"', 1);
        if (quote == std::string_view::npos) {
            throw LineError(line_, "a quote (\") opens here and is never closed; close or remove it");
        }
        cell += rest_.substr(1, quote - 1);
        rest_.remove_prefix(quote + 1);
        if (!rest_.starts_with('"')) return cell;
        cell += '"';
    }
}

void CsvReader::skip_padding() {
    while (rest_.starts_with(' ') || (rest_.starts_with('\t') && separator_ != '\t')) rest_.remove_prefix(1);
}

std::string csv_cell(std::string_view text) {
    std::string cell;
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell.find_first_of(",;\t\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string csv_text_cell(std::string_view text) {
    return csv_cell(std::string(text.find_first_of("=+-@\t\r") == 0 ? "'" : "").append(text));
}

}  // namespace clarion::io
