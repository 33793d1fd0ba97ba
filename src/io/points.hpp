#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/columns.hpp"
#include "io/gis.hpp"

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
    std::string file;
    RowPlaces places;
    std::optional<Crs> crs;  ///< The file's own.
    /// That of the layer's points, even if the coordinates are other fields.
    std::optional<Crs> layer_crs;
};

/// Columns by name or by number from 1. An empty list leaves the choice to the reader.
struct ColumnChoice {
    std::vector<std::string> coordinates;
    std::vector<std::string> values;
};

/// A CSV file, or a file of points that GDAL reads.
struct PointFile {
    std::filesystem::path path;
    DecimalChoice decimal;
    LayerChoice layer;
};

/// Errors and notes begin with the file's name.
Points read_samples(const PointFile& file, const ColumnChoice& choice, const Notify& notify);

/// Reads the coordinates that correspond to the samples', and no values. With `same_units`, names that tell
/// of other units than the samples' are an Error.
Points read_targets(const PointFile& file, const SampleCoordinates& samples, bool same_units,
                    const Notify& notify);

}  // namespace clarion::io
