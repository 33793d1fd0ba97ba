#pragma once

#include <clarion/progress.hpp>

#include <chrono>
#include <string>

namespace clarion::cli {

/// Shows the share done and the time left, if standard error is a terminal and the work is not instant.
class ProgressBar {
public:
    explicit ProgressBar(std::string activity);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// To give to the library while the bar lives.
    [[nodiscard]] Progress progress();

private:
    using Clock = std::chrono::steady_clock;

    void show(double share);

    std::string activity_;
    Clock::time_point next_drawing_;
    Clock::time_point first_step_;
    double first_share_ = 0;
};

}  // namespace clarion::cli
