#pragma once

#include <clarion/idw.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/option.hpp"
#include "io/points.hpp"

namespace clarion::cli {

/// What `clarion idw` read, in one reference system.
struct IdwInputs {
    io::Points known;
    std::optional<io::Points> targets;  ///< As their file has them.
    std::vector<double> moved_targets;  ///< In the samples' system, if theirs is another.
    std::optional<io::Crs> crs;
    bool lonlat = false;

    [[nodiscard]] Samples samples() const {
        return {known.coordinates.numbers, known.values.numbers, known.coordinates.names.size(),
                known.values.names.size()};
    }
    [[nodiscard]] Targets places() const {
        return {moved_targets.empty() ? targets->coordinates.numbers : moved_targets};
    }
};

/// The options that say what to read, and what its coordinates mean.
struct InputOptions {
    io::PointFile points;
    io::PointFile targets{.decimal = {.option = "--at-decimal"}, .layer = {.option = "--at-layer"}};
    io::ColumnChoice columns;
    std::optional<std::string> crs;
    std::optional<std::string> targets_crs;
    bool lonlat = false;

    [[nodiscard]] std::vector<Option> options();

    [[nodiscard]] bool has_targets() const { return !targets.path.empty(); }

    /// Every file that may be read.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

    /// Throws a UsageError for options that contradict each other.
    void check() const;

    [[nodiscard]] IdwInputs read() const;
};

}  // namespace clarion::cli
