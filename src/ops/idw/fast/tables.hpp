#pragma once

#include "ops/idw/fast/chebyshev.hpp"
#include "ops/idw/fast/space.hpp"
#include "ops/idw/tiles.hpp"

#include <array>
#include <cstdint>
#include <span>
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

/// Runs of sources: the proxies of one node, or samples, which are joined where they follow one another.
class SourceList {
public:
    void add_proxies(std::size_t first, std::size_t count) {
        runs_.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)});
    }

    void add_samples(std::size_t first, std::size_t count) {
        if (runs_.empty() || runs_.back().first + runs_.back().count != first) {
            runs_.push_back({static_cast<std::uint32_t>(first), 0});
        }
        runs_.back().count += static_cast<std::uint32_t>(count);
    }

    void clear() { runs_.clear(); }
    [[nodiscard]] std::span<const SourceRun> runs() const { return runs_; }

private:
    std::vector<SourceRun> runs_;
};

template <std::floating_point Real>
struct ProxyBox {
    std::array<TwoParts<Real>, 3> centre{};
    std::array<Real, 3> inverse_half_sides{};

    ProxyBox() = default;
    explicit ProxyBox(const Region& region);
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

/// Blocks that need nothing of one another.
struct Launch {
    std::size_t first_block;
    std::size_t blocks;
    std::size_t pairs;
};

/// Blocks, and the tables that they point into.
template <std::floating_point Real>
class Tables {
public:
    std::vector<Block<Real>> blocks;
    std::vector<SourceRun> runs;
    std::vector<TwoParts<Real>> coordinates;
    std::vector<Launch> launches;

    /// Adds the coordinates of a region's proxies.
    Lattice add_proxies(const Space& space, const Chebyshev& chebyshev, const Region& region);

    /// A block runs after all those of earlier stages.
    void add_block(const Block<Real>& block, std::size_t stage);

    /// Fills `blocks` and `launches` from the stages.
    void finish(std::size_t pairs_per_launch);

private:
    std::vector<std::vector<Block<Real>>> stages_;
};

}  // namespace clarion::detail::shepard::fast
