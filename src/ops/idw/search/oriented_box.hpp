#pragma once

#include "ops/idw/kd_tree.hpp"

#include <optional>

namespace clarion::detail::shepard {

/// A box along axes of its own. The axis-aligned boxes of a slanting survey line stick out from the line, so
/// a distant target would have to open ever more of them as the line gets denser.
struct OrientedBox {
    /// A squared distance to the box, times this, is below the key of every sample in it, despite rounding.
    static constexpr double shrinking = 1 - 0x1p-44;

    std::array<Point, 3> axes;  ///< At right angles, of length 1. In the plane the third is z.
    Box box;

    [[nodiscard]] Point to_own_axes(const Point& position) const;
};

Box widened(Box box, double margin);

/// A box along the axes of the `parent` node's, if it has one, or along the entries' own direction where that
/// is much thinner than both it and `aligned`, their axis-aligned box. `slack` is added on every side.
std::optional<OrientedBox> oriented_box_around(std::span<const Entry> entries, const Box& aligned,
                                               double slack, const OrientedBox* parent);

}  // namespace clarion::detail::shepard
