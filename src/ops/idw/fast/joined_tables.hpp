#pragma once

#include "ops/idw/fast/tables.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace clarion::detail::shepard::fast {

/// Where each of several arrays starts once they are laid end to end.
class Offsets {
public:
    void add(std::size_t length) { starts_.push_back(total() + length); }

    [[nodiscard]] std::size_t total() const { return starts_.back(); }
    [[nodiscard]] std::uint32_t operator[](std::size_t array) const {
        return static_cast<std::uint32_t>(starts_[array]);
    }

    /// Cuts `part`, which starts at `first` of the whole, between the arrays, and calls
    /// `visit(array, first_in_array, stretch)` for each.
    template <class T, class Visit>
    void for_each_stretch(std::size_t first, std::span<T> part, const Visit& visit) const {
        auto array = static_cast<std::size_t>(std::ranges::upper_bound(starts_, first) - starts_.begin()) - 1;
        for (; !part.empty(); ++array) {
            const std::size_t length = std::min(part.size(), starts_[array + 1] - first);
            if (length != 0) visit(array, first - starts_[array], part.first(length));
            first += length;
            part = part.subspan(length);
        }
    }

private:
    std::vector<std::size_t> starts_{0};
};

/// Blocks that need nothing of one another.
struct Launch {
    std::size_t first_block;
    std::size_t blocks;
    std::size_t pairs;
};

/// Tables that threads made apart, as the device gets them: as one, with each stage of all of them launched
/// together. They are joined only as they are copied out.
template <std::floating_point Real>
class JoinedTables {
public:
    JoinedTables(std::vector<Tables<Real>> parts, std::size_t pairs_per_launch);

    [[nodiscard]] std::span<const Launch> launches() const { return launches_; }
    [[nodiscard]] std::size_t block_count() const { return blocks_.total(); }
    [[nodiscard]] std::size_t run_count() const { return runs_.total(); }
    [[nodiscard]] std::size_t coordinate_count() const { return coordinates_.total(); }
    [[nodiscard]] std::size_t saved_points() const { return saved_.total(); }
    [[nodiscard]] std::size_t target_count() const { return targets_.total(); }

    // Each fills `part` from the element `first` on.
    void copy(std::size_t first, std::span<Block<Real>> part) const;
    void copy(std::size_t first, std::span<SourceRun> part) const;
    void copy(std::size_t first, std::span<TwoParts<Real>> part) const;

private:
    void add_stage(std::size_t stage, std::size_t pairs_per_launch);
    [[nodiscard]] Block<Real> relocated(Block<Real> block, std::size_t part) const;

    std::vector<Tables<Real>> parts_;
    std::vector<Launch> launches_;
    Offsets blocks_;  ///< Those of each part in the first stage, then in the second, and so on.
    Offsets runs_;
    Offsets coordinates_;
    Offsets saved_;
    Offsets targets_;
};

}  // namespace clarion::detail::shepard::fast
