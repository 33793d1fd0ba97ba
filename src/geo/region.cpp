#include "geo/region.hpp"

#include <algorithm>
#include <cmath>

namespace clarion::geo {

namespace {

bool runs_anticlockwise(const io::Ring& ring) {
    const auto [x0, y0] = ring.corners.front();
    double area = 0;
    for (std::size_t i = 2; i < ring.corners.size(); ++i) {
        const auto& a = ring.corners[i - 1];
        const auto& b = ring.corners[i];
        area += (a[0] - x0) * (b[1] - y0) - (b[0] - x0) * (a[1] - y0);
    }
    return area > 0;
}

}  // namespace

Region::Region(std::span<const io::Ring> rings) {
    std::vector<Edge> edges;
    for (const io::Ring& ring : rings) {
        if (ring.corners.empty()) continue;
        const int sense = runs_anticlockwise(ring) != ring.is_hole ? 1 : -1;
        std::array<double, 2> from = ring.corners.back();
        for (const std::array<double, 2>& to : ring.corners) {
            edges.push_back(from[1] < to[1] ? Edge{from, to, sense} : Edge{to, from, -sense});
            from = to;
        }
    }
    if (edges.empty()) return;
    bottom_ = top_ = edges.front().low[1];
    double rise = 0;
    for (const Edge& edge : edges) {
        bottom_ = std::min(bottom_, edge.low[1]);
        top_ = std::max(top_, edge.high[1]);
        rise += edge.high[1] - edge.low[1];
    }
    // As many strips as put the average edge into three.
    const double strips = rise > 0 ? 2 * static_cast<double>(edges.size()) * ((top_ - bottom_) / rise) : 1;
    bands_.resize(static_cast<std::size_t>(std::clamp(strips, 1.0, static_cast<double>(edges.size()))));
    for (const Edge& edge : edges) {
        for (std::size_t band = band_of(edge.low[1]); band <= band_of(edge.high[1]); ++band)
            bands_[band].push_back(edge);
    }
}

std::size_t Region::band_of(double y) const {
    if (y >= top_) return bands_.size() - 1;
    const double share = (y - bottom_) / (top_ - bottom_);
    return std::min(static_cast<std::size_t>(share * static_cast<double>(bands_.size())), bands_.size() - 1);
}

bool Region::contains(double x, double y) const {
    if (bands_.empty() || std::isnan(y) || y < bottom_ || y > top_) return false;
    int winding = 0;
    for (const auto& [low, high, turn] : bands_[band_of(y)]) {
        if (y < low[1] || y > high[1]) continue;
        const double side = (high[0] - low[0]) * (y - low[1]) - (high[1] - low[1]) * (x - low[0]);
        if (side == 0 && x >= std::min(low[0], high[0]) && x <= std::max(low[0], high[0])) return true;
        if (side > 0 && y < high[1]) winding += turn;
    }
    return winding != 0;
}

}  // namespace clarion::geo
