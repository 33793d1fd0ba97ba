#pragma once

#include "ops/idw/tiled_plan.hpp"

#include <concepts>
#include <vector>

namespace clarion::detail::shepard {

/// Orders rows as the leaves of a k-d tree, so that every `tile_size` of them lie near one another.
std::vector<std::size_t> sort_into_tiles(const Samples& samples, std::span<const std::size_t> rows);

/// A number as the sum of two, with twice the digits of one.
template <std::floating_point Real>
struct TwoParts {
    Real high;
    Real low;
};

/// The coordinates that the tiled kernel works in. Samples lie between two and three times their extent
/// from its zero, where the difference of any two high parts is exact.
class Frame {
public:
    Frame(const Job& job, double scale);

    [[nodiscard]] double sample_extent() const { return extent_ * scale_; }

    template <std::floating_point Real>
    [[nodiscard]] TwoParts<Real> convert(std::size_t axis, double coordinate) const {
        const double zero = zero_[axis];
        const double shifted = coordinate - zero;
        const double taken = coordinate - shifted;
        const double lost = (coordinate - (shifted + taken)) + (taken - zero);
        const auto high = static_cast<Real>(shifted * scale_);
        return {high, static_cast<Real>((shifted * scale_ - high) + lost * scale_)};
    }

private:
    Point zero_{};
    double extent_ = 0;
    double scale_;
};

/// A job's samples as the arrays of Tile, Sample and Place that idw_tiled.cl reads.
template <std::floating_point Real>
struct Tiles {
    std::vector<Real> tiles;
    std::vector<Real> samples;
    std::vector<Real> places;
    std::vector<ValueScale> value_scales;
    double resolution;  ///< Shorter distances are beyond two-part coordinates, or overflow the weights.

    Tiles(const Job& job, const Frame& frame, std::size_t padded_columns);

private:
    static constexpr std::size_t numbers_per_tile = 5;

    void fill_tile(const Job& job, const Frame& frame, std::size_t first, std::size_t padded_columns);
};

}  // namespace clarion::detail::shepard
