#pragma once

#include <clarion/idw.hpp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "io/module.hpp"

namespace clarion::io {

/// A coordinate reference system. Whatever its definition says, x is the easting or the longitude.
struct Crs {
    /// `other` is geocentric, vertical, or geographic in another unit than degrees; `unknown` is unreadable.
    enum class Kind { planar, geographic, other, unknown };

    struct Heights {
        std::string wkt;  ///< Of all three axes.
        double unit = 1;  ///< In metres.
    };

    std::string wkt;  ///< Of x and y alone.
    std::string name;
    Kind kind = Kind::planar;
    double unit = 1;                    ///< Of a planar system's x and y, in metres.
    double body_radius = earth_radius;  ///< The mean radius of a geographic system's body, in metres.
    std::optional<Heights> heights;
};

/// NaN stands for null.
using Field = std::variant<double, std::string>;

struct Feature {
    std::int64_t id = 0;
    bool has_geometry = false;
    /// x, y and z of a point, or of each part of a multipoint; z is NaN where there is none.
    std::vector<std::array<double, 3>> points;
    /// Why there are no points, such as "its geometry is a Polygon".
    std::string fault;
    std::vector<Field> fields;
};

struct LayerFacts {
    std::vector<std::string> field_names;
    std::optional<Crs> crs;
    /// The features are a spreadsheet's rows from the first, titles and header included.
    bool is_sheet = false;
    /// Sentences about what was chosen or is absent.
    std::vector<std::string> notes;
};

class PointLayer {
public:
    virtual ~PointLayer() = default;

    [[nodiscard]] virtual const LayerFacts& facts() const = 0;

    /// False after the last feature. A damaged file is an Error.
    virtual bool next(Feature& feature) = 0;
};

/// A layer's name, if the user gave one, and the option that gives it, for messages.
struct LayerChoice {
    std::optional<std::string> name;
    std::string option = "--layer";
};

/// Where the cells of a north-up raster are.
struct RasterFrame {
    Grid grid;
    std::array<double, 2> cell{};  ///< Its width and height, to the bit.
    std::optional<Crs> crs;
};

/// A polygon's outline or one of its holes. It may run either way round, and need not repeat its first
/// corner.
struct Ring {
    std::vector<std::array<double, 2>> corners;
    bool is_hole = false;
};

struct Polygons {
    std::vector<Ring> rings;
    std::optional<Crs> crs;
};

struct Raster {
    Grid grid;
    std::span<const std::string> bands;  ///< Their names.
    Precision storage = Precision::float32;
    std::optional<Crs> crs;
    std::optional<std::array<double, 2>> cell;  ///< Where it must be another raster's to the bit.
};

/// Takes a grid's rows from the top down. Its file is whole only after finish().
class GridWriter {
public:
    virtual ~GridWriter() = default;

    virtual void add(const GridRows& rows) = 0;
    virtual void finish() = 0;
};

/// What Clarion asks of GDAL. Nothing in it reaches a network.
struct Gis {
    static constexpr Module module{"gdal", "GDAL", "libgdal-dev", "CLARION_WITH_GDAL"};

    /// Reads "EPSG:28992", a PROJ string, WKT or a .prj file. Throws an ArgumentError for an unknown one.
    Crs (*crs)(const std::string& definition);
    /// Whether x and y mean the same in both.
    bool (*same_crs)(const Crs& first, const Crs& second);
    /// Changes x and y of each place, to infinity where it has no counterpart; and z, if both systems have
    /// heights.
    void (*transform)(const Crs& from, const Crs& to, std::span<double> places, std::size_t dimensions);

    // The errors of these three leave the file's name to the caller.
    /// The chosen layer, else the only one with points.
    std::unique_ptr<PointLayer> (*open_layer)(const std::filesystem::path& path, const LayerChoice& choice);
    /// Those of the file's one layer that has any.
    Polygons (*read_polygons)(const std::filesystem::path& path);
    /// An Error for a raster that has no georeferencing, or is not north-up.
    RasterFrame (*read_frame)(const std::filesystem::path& path);

    /// The points of a geometry in well-known text, or why it has none.
    Feature (*read_wkt)(const std::string& text);
    /// Messages call the file `name`.
    std::unique_ptr<GridWriter> (*create_geotiff)(const std::filesystem::path& path, const Raster& raster,
                                                  const std::filesystem::path& name);
};

}  // namespace clarion::io
