#pragma once

#include <clarion/event.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>

namespace clarion::replay {

/// 0 past the range's dimensions. All 0 stands for the spec's own groups.
using Group = std::array<std::int64_t, 3>;

/// One variant in groups of one size. The default is the untuned launch.
struct Candidate {
    std::size_t variant = 0;
    Group group{};

    bool operator==(const Candidate&) const = default;
    bool operator<(const Candidate& other) const {  // libc++ 16 has no <=> for arrays.
        return std::tie(variant, group) < std::tie(other.variant, other.group);
    }
};

struct Trial {
    enum class Outcome { right, unbuildable, unlaunchable, wrong, crashed };

    Candidate candidate;
    Outcome outcome{};
    Milliseconds time{};
    std::optional<std::size_t>
        most_items{};                ///< In a group, once it is built; 0 if the kernel requires a size.
    std::array<char, 256> remark{};  ///< A line on why it was not right.

    /// Whether it was right, or never ran.
    [[nodiscard]] bool was_harmless() const {
        return outcome != Outcome::wrong && outcome != Outcome::crashed;
    }
};

/// The quickest right one, or null.
inline const Trial* best_of(std::span<const Trial> trials) {
    const Trial* best = nullptr;
    for (const Trial& trial : trials) {
        if (trial.outcome == Trial::Outcome::right && (best == nullptr || trial.time < best->time))
            best = &trial;
    }
    return best;
}

}  // namespace clarion::replay
