#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/image/facts.hpp"

namespace clarion::io {

/// The sample that a nodata value stands for; nothing if there is none of that depth.
inline std::optional<double> as_sample(double value, DType depth) {
    std::optional<double> sample;
    dispatch<ImageSamples>(depth, [&]<class T>(T /*sample*/) {
        constexpr double least = std::numeric_limits<T>::lowest();
        constexpr double most = std::numeric_limits<T>::max();
        if constexpr (std::is_integral_v<T>) {
            if (value >= least && value <= most && value == std::trunc(value)) sample = value;
        } else if (!std::isfinite(value) || sizeof(T) == sizeof value) {
            sample = value;
        } else if (std::abs(value) < most * (1 + 2e-6)) {
            // The largest float is a usual value, and rounds up when it is written with few digits.
            sample = static_cast<T>(std::clamp(value, least, most));
        }
    });
    return sample;
}

}  // namespace clarion::io
