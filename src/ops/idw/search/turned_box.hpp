#pragma once

#include "ops/idw/search/twins.hpp"

#include <optional>

namespace clarion::detail::shepard {

/// A box along axes of its own. The upright boxes of a slanting survey line stand out from it, and a distant
/// target would have to look into ever more of them as the line gets denser.
struct TurnedBox {
    /// Squared distances from the box, times this, are below keys however both are rounded.
    static constexpr double shrinking = 1 - 0x1p-44;

    std::array<Point, 3> axes;  ///< At right angles, of length 1. In the plane the third is z.
    Box box;

    [[nodiscard]] Point turn(const Point& position) const;
};

Box widened(Box box, double margin);

/// Along the axes of the `parent` node's box, if it has one, or along axes of its own where those give a much
/// thinner box than that or `upright`, the entries' own. `slack` is added on every side.
std::optional<TurnedBox> turned_box_around(std::span<const Entry> entries, const Box& upright, double slack,
                                           const TurnedBox* parent);

}  // namespace clarion::detail::shepard
