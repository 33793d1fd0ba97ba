#pragma once

#include <clarion/progress.hpp>

#include <algorithm>
#include <utility>

namespace clarion::detail {

/// Turns amounts of work into a Progress's shares.
class ProgressMeter {
public:
    ProgressMeter(Progress progress, double total) : progress_(std::move(progress)), total_(total) {}

    /// A negative amount takes back work that must be done again; 0 only lets the caller stop.
    void add(double amount) {
        done_ += amount;
        reported_ = std::clamp(done_ / total_, reported_, 1.0);
        if (progress_) progress_(reported_);
    }

private:
    Progress progress_;
    double total_;
    double done_ = 0;
    double reported_ = 0;
};

}  // namespace clarion::detail
