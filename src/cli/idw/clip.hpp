#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "cli/idw/inputs.hpp"
#include "geo/region.hpp"

namespace clarion::cli {

/// Carries out --clip. Places go to the polygons' system, where the polygons' edges are straight.
class Clip {
public:
    Clip(const std::filesystem::path& path, const IdwInputs& inputs);

    /// Makes the values of the places outside NaN, and counts those. Places are a grid's cells in its system,
    /// or targets in the samples'.
    [[nodiscard]] std::size_t blank_outside(std::vector<double> places, std::span<double> values) const;

    /// Says how many targets were outside. All of them is an Error.
    void tell_of(std::size_t outside, std::size_t targets) const;

private:
    Clip(const std::filesystem::path& path, const IdwInputs& inputs, const io::Polygons& polygons);

    std::string file_;
    std::size_t dimensions_;
    geo::Region region_;
    std::optional<std::pair<io::Crs, io::Crs>> from_to_;
    bool in_degrees_;
};

}  // namespace clarion::cli
