#pragma once

#include <map>
#include <optional>

#include "io/gis/gis.hpp"
#include "io/table/csv/csv_table.hpp"
#include "io/table/points/columns.hpp"

namespace clarion::io {

/// Where a layer's points are in its table, after the fields.
struct GeometryColumns {
    std::size_t x = 0;
    std::size_t y = 0;
    std::optional<std::size_t> z;
    std::map<std::int64_t, std::string> faults;  ///< Why features are not made of points, by their numbers.
    std::optional<Crs> crs;
    std::optional<std::size_t> wkt;  ///< The column of text that they were read from.
};

/// A file's table, and its geometry where it has any.
struct FeatureTable {
    Table table;
    std::optional<GeometryColumns> geometry;
    SummaryRows summaries;

    /// As the functions of these names for a plain table, but the geometry gives the default coordinates,
    /// copies of coordinates are no default values, and z is one only if there is no other. Nor are the
    /// `filters` default values.
    [[nodiscard]] SampleCoordinates sample_coordinates(NameSpan wanted, const std::optional<AxisName>& like,
                                                       const Notify& notify) const;
    [[nodiscard]] Selection sample_values(const Selection& coordinates, NameSpan wanted,
                                          const Indices& filters, const Notify& notify) const;
    [[nodiscard]] Selection target_coordinates(const SampleCoordinates& samples, bool same_units,
                                               const Notify& notify) const;

    /// The layer's system, if these columns hold its points.
    [[nodiscard]] std::optional<Crs> crs_of(const Selection& coordinates, const Notify& notify) const;

    /// Whether these columns, or fields that repeat them, are named as longitude and latitude.
    [[nodiscard]] bool is_named_in_degrees(const Selection& coordinates) const;

    /// Why a row has no number in a column of coordinates, and the fix.
    [[nodiscard]] std::string missing_coordinate(std::size_t column, std::size_t row) const;
};

/// A row for each point. A spreadsheet is read as the CSV file that it would be saved as.
FeatureTable feature_table(PointLayer& layer, const TableNeeds& needs, NameSpan coordinates,
                           const Notify& notify);

/// A column of points in well-known text is the geometry, unless there are these or usual coordinates.
FeatureTable feature_table(const CsvText& source, NameSpan coordinates, const Notify& notify);

}  // namespace clarion::io
