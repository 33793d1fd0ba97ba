#pragma once

#include <array>
#include <string>

#include "checks/bounds/proof/slice.hpp"

namespace clarion::checks::bounds {

/// All of a launch that a proof rests on.
struct Premises {
    struct Argument {
        std::string bytes;  ///< Of a value.
        // Of a pointer: how much of its object may be read and written, and its own offset there.
        std::uint64_t readable = 0;
        std::uint64_t writable = 0;
        std::uint64_t offset = 0;
        std::uint64_t alignment = 1;  ///< Of the object's start.

        bool operator==(const Argument&) const = default;
    };

    std::vector<Argument> arguments;
    std::array<std::size_t, 3> global{1, 1, 1};
    std::array<std::size_t, 3> offset{};
    std::array<std::size_t, 3> local{};  ///< Zeros if the driver chooses.

    [[nodiscard]] double items() const { return static_cast<double>(global[0] * global[1] * global[2]); }
    bool operator==(const Premises&) const = default;
};

struct Verdict {
    bool may_fail = false;
    double runs = 0;    ///< An estimate for the whole launch; 0 only if no work-item comes to the guard.
    double copies = 0;  ///< Of its code, were the loops unrolled that are marked so.
};

struct Proof {
    std::vector<Verdict> guards;
    bool meets_marked_loop = false;
    std::size_t steps = 0;  ///< That it took.
};

/// Runs that function of the slice for all work-items at once, by abstract interpretation. If that takes too
/// long, a group may diverge before a barrier, or a bool may hold another byte, every guard may fail.
Proof prove(const Slice& slice, std::int64_t function, const Premises& premises);

}  // namespace clarion::checks::bounds
