#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/common/option.hpp"
#include "geo/inputs.hpp"

namespace clarion::cli {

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
    [[nodiscard]] geo::Inputs read(bool has_grid) const;
};

}  // namespace clarion::cli
