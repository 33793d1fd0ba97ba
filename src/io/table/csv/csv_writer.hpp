#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "io/table/table.hpp"

namespace clarion::io {

/// Makes a comma-separated file, piece by piece, with digits that read back to the same numbers.
class CsvWriter {
public:
    using Sink = std::function<void(std::string_view)>;

    /// The `kept` columns stand between the coordinates and the values of add_points().
    CsvWriter(std::span<const std::string> coordinate_names, std::span<const std::string> value_names,
              Sink sink, std::span<const Column> kept = {});

    /// Rows of so many coordinates and values as there are names. NaN gives an empty cell.
    void add_points(std::span<const double> coordinates, std::span<const double> values);

    /// A row for each x at each y.
    void add_grid(std::span<const double> xs, std::span<const double> ys, std::span<const double> values);

private:
    void end_row(std::span<const double> values);
    void flush();

    std::size_t dimensions_;
    std::size_t columns_;
    Sink sink_;
    std::span<const Column> kept_;
    std::string text_;
};

}  // namespace clarion::io
