#pragma once

#include "report/profile/coverage.hpp"
#include "report/profile/recording.hpp"

namespace clarion::report::profile {

/// Puts each instant of a run down to one Category, and says what parts of the run cost. What happens on the
/// host while a device works costs nothing.
class Breakdown {
public:
    explicit Breakdown(const Recording& recording);

    [[nodiscard]] const decltype(Profile::time)& totals() const { return totals_; }

    /// The part in which no device works, and the profiler neither.
    [[nodiscard]] Nanoseconds uncovered(const Interval& interval) const { return covered_.gaps_in(interval); }

    /// Of that, the part in which the host is outside OpenCL,
    [[nodiscard]] Nanoseconds idle(const Interval& interval) const;
    /// in which it is inside while a driver compiles for a launch,
    [[nodiscard]] Nanoseconds compiling(const Interval& interval) const;
    /// and the rest.
    [[nodiscard]] Nanoseconds in_driver(const Interval& interval) const;

    /// The part of a transfer's time that no kernel hides.
    [[nodiscard]] Nanoseconds exposed(const Command& transfer) const {
        return kernels_.gaps_in(transfer.time);
    }

private:
    decltype(Profile::time) totals_{};
    Coverage kernels_;
    Coverage covered_;
    Coverage calls_;
    Coverage compiles_;
};

}  // namespace clarion::report::profile
