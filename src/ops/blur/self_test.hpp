#pragma once

// Tiny jobs, on which each program of the mean filter proves itself against the reference.

#include <functional>

#include "ops/blur/launch.hpp"
#include "ops/common/self_test.hpp"

namespace clarion::detail {

/// A program's kernels for tall windows are tested only once they are needed, since PoCL compiles each kernel
/// at its first launch.
inline constexpr std::string_view blur_operation = "the mean filter";
inline constexpr std::string_view tall_blur_operation = "the mean filter of tall windows";

/// A job on noise. All else is as in the real one.
struct TinyBlur {
    int width;
    int height;
    int radius_x;
    int radius_y;
    Border border;
};

/// The real job's window, on an image of this size.
inline TinyBlur with_window_of(const BlurJob& job, int width, int height, Border border) {
    return {width, height, job.x.length / 2, job.y.length / 2, border};
}

/// Has `launch` run a call of its own for each tiny job, and throws a ValidationError if a result is wrong.
/// `launch` gives false for a job that its program was not built for.
void try_tiny_blurs(const BlurCall& real, std::span<const TinyBlur> jobs,
                    const std::function<bool(const BlurCall&)>& launch);

/// For programs that take any window and border: a few of each.
std::vector<TinyBlur> assorted_tiny_blurs(const BlurJob& real);

/// For programs that are built for one window, and for whether it shrinks: an image that the window fits in,
/// with each other border, and one of `long_width` with the real border. Widths are multiples of `unit`.
/// If `brief`, or if the window is large, there is only the first, with the real border.
std::vector<TinyBlur> tiny_blurs_with_window(const BlurJob& real, int long_width, int unit,
                                             bool brief = false);

}  // namespace clarion::detail
