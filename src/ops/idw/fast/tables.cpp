#include "ops/idw/fast/tables.hpp"

#include <limits>

namespace clarion::detail::shepard::fast {

template <std::floating_point Real>
ProxyBox<Real>::ProxyBox(const Region& region) {
    for (std::size_t axis = 0; axis < centre.size(); ++axis) {
        centre[axis] = in_two_parts<Real>(region.centre(axis));
        const bool flat = region.half_sides[axis] < std::numeric_limits<Real>::min();
        inverse_half_sides[axis] = flat ? 0 : static_cast<Real>(1 / region.half_sides[axis]);
    }
}

template <std::floating_point Real>
Lattice Tables<Real>::add_proxies(const Space& space, const Chebyshev& chebyshev, const Region& region) {
    const auto order = static_cast<std::uint32_t>(chebyshev.nodes().size());
    Lattice lattice{.width = order, .height = order};
    for (std::size_t axis = 0; axis < space.dimensions(); ++axis) {
        lattice.first[axis] = static_cast<std::uint32_t>(coordinates.size());
        for (const double node : chebyshev.nodes()) {
            coordinates.push_back(in_two_parts<Real>(region.centre(axis), node * region.half_sides[axis]));
        }
    }
    if (space.is_sphere()) {
        lattice.first[2] = static_cast<std::uint32_t>(coordinates.size());
        for (const double node : chebyshev.nodes()) {
            coordinates.push_back(
                sine_and_cosine<Real>(space, region.centre(1), node * region.half_sides[1]));
        }
    }
    return lattice;
}

template <std::floating_point Real>
void Tables<Real>::add_block(const Block<Real>& block, std::size_t stage) {
    if (stages_.size() <= stage) stages_.resize(stage + 1);
    stages_[stage].push_back(block);
}

template <std::floating_point Real>
void Tables<Real>::finish(std::size_t pairs_per_launch) {
    for (const auto& stage : std::exchange(stages_, {})) {
        for (const Block<Real>& block : stage) {
            if (&block == stage.data() || launches.back().pairs >= pairs_per_launch) {
                launches.push_back({blocks.size(), 0, 0});
            }
            // Inheriting sums costs about as much as this many sources.
            std::size_t sources = block.inherits_from == nowhere ? 1 : 256;
            for (std::size_t run = block.first_run; run < block.end_run; ++run) sources += runs[run].count;
            launches.back().pairs += sources * (block.end_point - block.first_point);
            ++launches.back().blocks;
            blocks.push_back(block);
        }
    }
}

template struct ProxyBox<float>;
template struct ProxyBox<double>;
template class Tables<float>;
template class Tables<double>;

}  // namespace clarion::detail::shepard::fast
