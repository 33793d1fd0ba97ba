#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/table/missing_codes.hpp"
#include "io/table/points/feature_table.hpp"
#include "io/table/row_filter.hpp"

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
    std::vector<Column> kept;  ///< Of targets: the columns that go into the output as they are.
    SampleCoordinates source;  ///< Of samples: what the targets' columns are paired with.
    std::string file;
    RowPlaces places;
    bool is_named_in_degrees = false;
    std::optional<Crs> crs;  ///< The file's own.
    /// That of the layer's points, even if the coordinates are other fields.
    std::optional<Crs> layer_crs;
};

/// What to take from the samples' file. Columns go by name or by number from 1, and an empty list leaves the
/// choice to the reader.
struct SampleChoice {
    Names coordinates;
    Names values;
    std::vector<Condition> where;
    MissingCodes nodata;
    std::optional<AxisName> like;  ///< Chooses among several usual pairs of coordinates.
};

struct TargetChoice {
    /// Names that tell of other units than the samples' are an Error.
    bool same_units = true;
    Names keep;
    std::vector<double> nodata;  ///< The codes that the user named.
};

/// A CSV file, or a file of points that GDAL reads.
struct PointFile {
    std::filesystem::path path;
    DecimalChoice decimal;
    LayerChoice layer;
    TableNeeds needs;
};

/// A file's table, to be taken once, as samples or as targets. Errors and notes begin with the file's name.
class PointTable {
public:
    /// `coordinates` help to find the header.
    PointTable(PointFile file, NameSpan coordinates, const Notify& notify);

    /// Whether it gives its places twice, as in x, y and lon, lat.
    [[nodiscard]] bool has_several_pairs() const;

    /// What its coordinates are like, as far as their names or the layer's system tell.
    [[nodiscard]] std::optional<AxisName> x_axis() const;

    [[nodiscard]] Points take_samples(const SampleChoice& choice);

    /// The coordinates that correspond to the samples', and no values.
    [[nodiscard]] Points take_targets(const SampleCoordinates& samples, const TargetChoice& choice);

private:
    [[nodiscard]] Points points_in(const Selection& coordinates, DecimalMark mark) const;

    PointFile file_;
    Notify note_;
    FeatureTable features_;
};

}  // namespace clarion::io
