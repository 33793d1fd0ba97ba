#include "cli/common/progress_bar.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cli/common/console.hpp"

namespace clarion::cli {

namespace {

using namespace std::chrono_literals;

std::string time_left(double seconds) {
    const long whole = std::lround(std::ceil(std::min(seconds, 1e9)));
    if (whole < 60) return fmt::format(", {} s left", whole);
    if (whole < 3600) return fmt::format(", {} min {} s left", whole / 60, whole % 60);
    return fmt::format(", {} h {} min left", whole / 3600, whole / 60 % 60);
}

}  // namespace

ProgressBar::ProgressBar(std::string activity)
    : activity_(std::move(activity)), next_drawing_(Clock::now() + 500ms) {}

ProgressBar::~ProgressBar() {
    clear_status();
}

Progress ProgressBar::progress() {
    return [this](double share) { show(share); };
}

void ProgressBar::show(double share) {
    const Clock::time_point now = Clock::now();
    // The pace is taken after the first step, which also waits for the kernels to be built.
    if (first_share_ == 0) {
        first_share_ = share;
        first_step_ = now;
    }
    if (now < next_drawing_ || share >= 1) return;
    next_drawing_ = now + 100ms;

    constexpr std::size_t width = 24;
    const double seconds = std::chrono::duration<double>(now - first_step_).count();
    show_status(
        fmt::format("{} [{:<{}}] {:.0f}%{}", activity_,
                    std::string(static_cast<std::size_t>(share * width), '#'), width, std::floor(100 * share),
                    share > first_share_ ? time_left(seconds * (1 - share) / (share - first_share_)) : ""));
}

}  // namespace clarion::cli
