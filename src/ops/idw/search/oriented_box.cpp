#include "ops/idw/search/oriented_box.hpp"

namespace clarion::detail::shepard {
namespace {

Point cross(const Point& a, const Point& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double dot(const Point& a, const Point& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// For a vector whose square is well within a double's range.
Point normalised(const Point& vector) {
    const double factor = 1 / std::sqrt(dot(vector, vector));
    return {vector[0] * factor, vector[1] * factor, vector[2] * factor};
}

/// The first runs between two positions that differ along `axis`.
std::array<Point, 3> axes_along(const Point& from, const Point& to, std::size_t axis) {
    const double run = to[axis] - from[axis];
    const Point along =
        normalised({(to[0] - from[0]) / run, (to[1] - from[1]) / run, (to[2] - from[2]) / run});
    const Point aside = std::abs(along[2]) < 0.8 ? Point{0, 0, 1} : Point{1, 0, 0};
    const Point across = normalised(cross(aside, along));
    return {along, across, cross(along, across)};
}

double thickness(const OrientedBox& oriented) {
    return std::max(oriented.box.side(1), oriented.box.side(2));
}

/// Nothing once it is thicker than `most`.
std::optional<OrientedBox> box_along(const std::array<Point, 3>& axes, std::span<const Entry> entries,
                                     double most) {
    OrientedBox oriented{axes};
    for (const Entry& entry : entries) {
        oriented.box.add(oriented.to_own_axes(entry.position));
        if (thickness(oriented) > most) return std::nullopt;
    }
    return oriented;
}

/// A few entries show the direction, and most often that there is none.
std::optional<OrientedBox> box_along_own_direction(std::span<const Entry> entries, std::size_t axis,
                                                   double thin) {
    const std::size_t stride = std::max<std::size_t>(1, entries.size() / 8);
    const Point* from = &entries.front().position;
    const Point* to = from;
    for (std::size_t entry = stride; entry < entries.size(); entry += stride) {
        const Point* position = &entries[entry].position;
        from = (*position)[axis] < (*from)[axis] ? position : from;
        to = (*position)[axis] > (*to)[axis] ? position : to;
    }
    if ((*to)[axis] - (*from)[axis] <= thin) return std::nullopt;
    return box_along(axes_along(*from, *to, axis), entries, thin);
}

}  // namespace

Point OrientedBox::to_own_axes(const Point& position) const {
    return {dot(axes[0], position), dot(axes[1], position), dot(axes[2], position)};
}

std::optional<OrientedBox> oriented_box_around(std::span<const Entry> entries, const Box& aligned,
                                               double slack, const OrientedBox* parent) {
    const std::size_t axis = aligned.longest_axis();
    const double thin = std::max(aligned.side((axis + 1) % 3), aligned.side((axis + 2) % 3)) / 4;
    // Rotating a position rounds it in proportion to its coordinates.
    for (std::size_t side = 0; side < 3; ++side) {
        slack += 0x1p-49 * std::max(std::abs(aligned.low[side]), std::abs(aligned.high[side]));
    }
    if (!std::isnormal(thin) || slack > thin) return std::nullopt;

    // A short piece of a wide line shows no direction, yet its box should still follow the line's edges.
    std::optional<OrientedBox> oriented;
    if (parent != nullptr) oriented = box_along(parent->axes, entries, Box::far);
    if (auto own = box_along_own_direction(entries, axis,
                                           oriented ? std::min(thin, 0.8 * thickness(*oriented)) : thin)) {
        oriented = own;
    }
    if (oriented) oriented->box = widened(oriented->box, slack);
    return oriented;
}

Box widened(Box box, double margin) {
    for (double& low : box.low) low -= margin;
    for (double& high : box.high) high += margin;
    return box;
}

}  // namespace clarion::detail::shepard
