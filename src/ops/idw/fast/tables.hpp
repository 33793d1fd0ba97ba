#pragma once

#include "ops/idw/fast/chebyshev.hpp"
#include "ops/idw/fast/space.hpp"
#include "ops/idw/tiles.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

// What the host tells the kernels. idw_tables.cl has the same structs, and explains their members.
namespace clarion::detail::shepard::fast {

inline constexpr std::uint32_t nowhere = 0xffffffff;

template <std::floating_point Real>
TwoParts<Real> in_two_parts(double coordinate, double offset = 0) {
    const auto high = static_cast<Real>(coordinate + offset);
    return {high, static_cast<Real>((coordinate - high) + offset)};
}

template <std::floating_point Real>
TwoParts<Real> sine_and_cosine(const Space& space, double y, double offset = 0) {
    const auto [sine, cosine] = space.sine_and_cosine(y, offset);
    return {static_cast<Real>(sine), static_cast<Real>(cosine)};
}

struct SourceRun {
    std::uint32_t first;
    std::uint32_t count;
};

template <std::floating_point Real>
struct ProxyBox {
    std::array<TwoParts<Real>, 3> centre{};
    std::array<Real, 3> inverse_half_sides{};

    ProxyBox() = default;
    explicit ProxyBox(const Region& region) {
        for (std::size_t axis = 0; axis < centre.size(); ++axis) {
            centre[axis] = in_two_parts<Real>(region.centre(axis));
            const bool flat = region.half_sides[axis] < std::numeric_limits<Real>::min();
            inverse_half_sides[axis] = flat ? 0 : static_cast<Real>(1 / region.half_sides[axis]);
        }
    }
};

struct Lattice {
    std::array<std::uint32_t, 3> first{};
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

template <std::floating_point Real>
struct Block {
    ProxyBox<Real> box;
    Real scale = 0;
    Real inherited_scale = 0;
    Lattice points;
    std::uint32_t first_point = 0;
    std::uint32_t end_point = 0;
    std::uint32_t first_run = 0;
    std::uint32_t end_run = 0;
    std::uint32_t inherits_from = nowhere;
    std::uint32_t resumes_from = nowhere;
    std::uint32_t saves_to = nowhere;
    std::uint32_t first_mean = 0;
    std::uint32_t mean_stride = 0;
};

/// The blocks of one patch or of the samples' proxies, and the tables that they point into.
template <std::floating_point Real>
struct Tables {
    /// Blocks that need nothing of one another, and how many pairs each sums.
    struct Stage {
        std::vector<Block<Real>> blocks;
        std::vector<std::size_t> pairs;
    };

    std::vector<Stage> stages;
    std::vector<SourceRun> runs;
    std::vector<TwoParts<Real>> coordinates;
    std::size_t saved_points = 0;  ///< Proxies and targets whose sums wait for a later block.
    std::size_t targets = 0;

    /// Adds the coordinates of a region's proxies.
    Lattice add_proxies(const Space& space, const Chebyshev& chebyshev, const Region& region) {
        const auto order = static_cast<std::uint32_t>(chebyshev.nodes().size());
        Lattice lattice{.width = order, .height = order};
        for (std::size_t axis = 0; axis < space.dimensions(); ++axis) {
            lattice.first[axis] = static_cast<std::uint32_t>(coordinates.size());
            for (const double node : chebyshev.nodes()) {
                coordinates.push_back(
                    in_two_parts<Real>(region.centre(axis), node * region.half_sides[axis]));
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

    /// A block runs after all those of earlier stages. Its runs must be there already.
    void add_block(const Block<Real>& block, std::size_t stage) {
        // Inheriting sums costs about as much as this many sources.
        std::size_t sources = block.inherits_from == nowhere ? 1 : 256;
        for (std::size_t run = block.first_run; run < block.end_run; ++run) sources += runs[run].count;
        if (stages.size() <= stage) stages.resize(stage + 1);
        stages[stage].blocks.push_back(block);
        stages[stage].pairs.push_back(sources * (block.end_point - block.first_point));
    }
};

}  // namespace clarion::detail::shepard::fast
