#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/columns.hpp"

namespace clarion::io {

inline constexpr std::size_t max_csv_bytes = std::size_t{2} << 30;

/// Named columns of numbers, one row after another. NaN marks a missing value.
struct NumberColumns {
    std::vector<std::string> names;
    std::vector<double> numbers;

    [[nodiscard]] std::size_t rows() const { return numbers.size() / names.size(); }
};

struct Points {
    NumberColumns coordinates;
    NumberColumns values;
    SampleCoordinates source;  ///< Of samples: what read_targets() pairs its columns with.
};

/// Columns by name or by number from 1. An empty list leaves the choice to the reader.
struct ColumnChoice {
    std::vector<std::string> coordinates;
    std::vector<std::string> values;
};

/// Reads a CSV file of samples. Errors and notes begin with the file's name.
Points read_samples(const std::filesystem::path& path, const ColumnChoice& choice,
                    const DecimalChoice& decimal, const Notify& notify);

/// Reads the coordinates that correspond to the samples' from a CSV file.
NumberColumns read_targets(const std::filesystem::path& path, const SampleCoordinates& samples,
                           const DecimalChoice& decimal, const Notify& notify);

/// Hands `write` a comma-separated file, piece by piece, with digits that read back to the same numbers.
void write_csv(const Points& points, const std::function<void(std::string_view)>& write);

}  // namespace clarion::io
