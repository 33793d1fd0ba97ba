#pragma once

#include <clarion/idw.hpp>

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/option.hpp"
#include "io/table/points.hpp"

namespace clarion::cli {

/// What `clarion idw` read, in one reference system.
struct IdwInputs {
    io::Points known;
    std::optional<io::Points> targets;  ///< As their file has them.
    std::vector<double> moved_targets;  ///< In the samples' system, if theirs is another.
    std::optional<io::RasterFrame> like;
    bool moves_cells = false;  ///< The raster of --like has another system than the samples.
    std::optional<io::Crs> crs;
    bool lonlat = false;
    /// --coords named the latitude or northing first. Everything here has x first all the same.
    bool is_swapped = false;
    std::array<double, 3> scale{1, 1, 1};

    /// The system of a grid's cells.
    [[nodiscard]] const std::optional<io::Crs>& grid_crs() const {
        return like && like->crs ? like->crs : crs;
    }
    [[nodiscard]] bool is_grid_in_degrees() const {
        return moves_cells ? like->crs->kind == io::Crs::Kind::geographic : lonlat;
    }

    [[nodiscard]] Samples samples() const {
        return {known.coordinates.numbers, known.values.numbers, known.coordinates.names.size(),
                known.values.names.size()};
    }
    [[nodiscard]] Targets places() const {
        return {moved_targets.empty() ? targets->coordinates.numbers : moved_targets};
    }
};

/// Exchanges x and y of every place.
void swap_axes(io::NumberColumns& coordinates);

/// The options that say what to read, and what its coordinates mean.
struct InputOptions {
    io::PointFile points;
    io::PointFile targets{.decimal = {.option = "--at-decimal"}, .layer = {.option = "--at-layer"}};
    io::SampleChoice columns;
    io::Names keep;
    std::optional<std::filesystem::path> like;
    std::optional<std::filesystem::path> clip;
    std::vector<double> scale;
    std::optional<std::string> crs;
    std::optional<std::string> targets_crs;
    bool lonlat = false;
    bool planar = false;
    bool skips_bad_rows = false;

    [[nodiscard]] std::vector<Option> options();

    [[nodiscard]] bool has_targets() const { return !targets.path.empty(); }

    /// Every file that may be read.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

    /// Throws a UsageError for options that contradict each other.
    void check() const;

    /// `has_grid` says that one is to be made.
    [[nodiscard]] IdwInputs read(bool has_grid) const;
};

}  // namespace clarion::cli
