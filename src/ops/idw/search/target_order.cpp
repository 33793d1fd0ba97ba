#include "ops/idw/search/target_order.hpp"

#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace clarion::detail::shepard {
namespace {

struct PlacedTarget {
    Point place;
    std::size_t target;
};

constexpr std::size_t few_enough = 8;
constexpr int most_cell_bits = 10;
/// Only coordinates such as 1, 1e-3, 1e-6 and so on go deeper, and those can do without an order.
constexpr int most_levels = 12;

/// Cuts a box into cells by halving its longest side again and again, and numbers them in that order.
class Cells {
public:
    Cells(const Box& box, int bits) : low_(box.low) {
        Point sides{box.side(0), box.side(1), box.side(2)};
        for (auto& codes : codes_) codes.reserve(std::size_t{1} << bits);
        for (int bit = bits - 1; bit >= 0; --bit) {
            const auto axis = std::ranges::max_element(sides) - sides.begin();
            sides[axis] /= 2;
            std::vector<std::uint16_t>& codes = codes_[axis];
            codes.resize(2 * codes.size());
            for (std::size_t step = codes.size(); step-- > 0;) {
                codes[step] = static_cast<std::uint16_t>(codes[step / 2] | (step % 2) << bit);
            }
        }
        for (std::size_t axis = 0; axis < sides.size(); ++axis) {
            per_length_[axis] = std::isnormal(sides[axis]) ? 1 / sides[axis] : 0;
        }
    }

    [[nodiscard]] std::size_t of(const Point& place) const {
        std::size_t cell = 0;
        for (std::size_t axis = 0; axis < place.size(); ++axis) {
            const auto step = static_cast<std::uint32_t>((place[axis] - low_[axis]) * per_length_[axis]);
            cell |= codes_[axis][std::min<std::size_t>(step, codes_[axis].size() - 1)];
        }
        return cell;
    }

private:
    Point low_;
    Point per_length_{};
    std::array<std::vector<std::uint16_t>, 3> codes_{{{0}, {0}, {0}}};
};

/// A counting sort by cell, and again within each crowded cell, so that clusters are ordered too.
void order_by_cell(std::span<PlacedTarget> targets, std::span<PlacedTarget> spare, int level) {
    Box box;
    for (const PlacedTarget& target : targets) box.add(target.place);
    if (box.low == box.high || level == most_levels) return;
    const int bits = std::min(static_cast<int>(std::bit_width(targets.size())) - 1, most_cell_bits);
    const Cells cells(box, bits);

    std::vector<std::size_t> ends(std::size_t{1} << bits);
    for (const PlacedTarget& target : targets) ++ends[cells.of(target.place)];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
    for (const PlacedTarget& target : targets) spare[ends[cells.of(target.place)]++] = target;
    std::copy_n(spare.begin(), targets.size(), targets.begin());

    std::size_t begin = 0;
    for (const std::size_t end : ends) {
        if (end - begin > few_enough) order_by_cell(targets.subspan(begin, end - begin), spare, level + 1);
        begin = end;
    }
}

}  // namespace

void order_by_place(const Places& places, std::span<std::size_t> targets) {
    if (targets.size() <= few_enough) return;
    std::vector<PlacedTarget> placed;
    placed.reserve(targets.size());
    for (const std::size_t target : targets) placed.push_back({places[target], target});
    std::vector<PlacedTarget> spare(targets.size());
    order_by_cell(placed, spare, 0);
    std::ranges::transform(placed, targets.begin(), &PlacedTarget::target);
}

}  // namespace clarion::detail::shepard
