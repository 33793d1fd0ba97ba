#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "geo/inputs.hpp"
#include "geo/region.hpp"

namespace clarion::geo {

/// Blanks the results outside the polygons of a file. Places go to the polygons' system, where the polygons'
/// edges are straight.
class Clip {
public:
    Clip(const std::filesystem::path& path, const Inputs& inputs, io::Notify notify);

    /// Makes the values of the places outside NaN, and counts those. Places are a grid's cells in its system,
    /// or targets in the samples'.
    [[nodiscard]] std::size_t blank_outside(std::vector<double> places, std::span<double> values) const;

    /// Says how many targets were outside. All of them is an Error.
    void report(std::size_t outside, std::size_t targets) const;

private:
    io::Notify notify_;
    std::string file_;
    std::size_t dimensions_;
    Region region_;
    std::optional<std::pair<io::Crs, io::Crs>> from_to_;
    bool in_degrees_;
};

}  // namespace clarion::geo
