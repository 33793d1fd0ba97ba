#include "io/table/csv/csv_writer.hpp"

#include <fmt/compile.h>

#include <array>
#include <cmath>

#include "io/table/csv/csv.hpp"

namespace clarion::io {

namespace {

void append_cells(std::string& text, std::span<const double> numbers) {
    for (const double number : numbers) {
        std::array<char, 32> cell;
        char* end = std::isnan(number) ? cell.data() : fmt::format_to(cell.data(), FMT_COMPILE("{}"), number);
        *end++ = ',';
        text.append(cell.data(), static_cast<std::size_t>(end - cell.data()));
    }
}

}  // namespace

CsvWriter::CsvWriter(std::span<const std::string> coordinate_names, std::span<const std::string> value_names,
                     Sink sink, std::span<const Column> kept)
    : dimensions_(coordinate_names.size()),
      columns_(value_names.size()),
      sink_(std::move(sink)),
      kept_(kept) {
    for (const std::string& name : coordinate_names) text_ += csv_text_cell(name) + ',';
    for (const Column& column : kept) text_ += csv_text_cell(column.name) + ',';
    for (const std::string& name : value_names) text_ += csv_text_cell(name) + ',';
    text_.back() = '\n';
}

void CsvWriter::add_points(std::span<const double> coordinates, std::span<const double> values) {
    for (std::size_t row = 0; row < coordinates.size() / dimensions_; ++row) {
        append_cells(text_, coordinates.subspan(row * dimensions_, dimensions_));
        for (const Column& column : kept_) {
            // A number's sign starts no formula.
            text_ += (std::isnan(column.cells[row]) ? csv_text_cell : csv_cell)(column.text(row)) + ',';
        }
        end_row(values.subspan(row * columns_, columns_));
    }
    flush();
}

void CsvWriter::add_grid(std::span<const double> xs, std::span<const double> ys,
                         std::span<const double> values) {
    // Finding the digits is most of the work, so each coordinate's are found once.
    std::string x_cells;
    append_cells(x_cells, xs);
    for (const double& y : ys) {
        std::string y_cell;
        append_cells(y_cell, {&y, 1});
        for (std::string_view rest = x_cells; !rest.empty(); values = values.subspan(columns_)) {
            const std::string_view x_cell = rest.substr(0, rest.find(',') + 1);
            rest.remove_prefix(x_cell.size());
            text_.append(x_cell).append(y_cell);
            end_row(values.first(columns_));
        }
    }
    flush();
}

void CsvWriter::end_row(std::span<const double> values) {
    constexpr std::size_t piece_size = std::size_t{1} << 18;
    append_cells(text_, values);
    text_.back() = '\n';
    if (text_.size() >= piece_size) flush();
}

void CsvWriter::flush() {
    sink_(text_);
    text_.clear();
}

}  // namespace clarion::io
