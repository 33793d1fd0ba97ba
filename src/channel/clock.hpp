#pragma once

#include <chrono>
#include <cstdint>

namespace clarion::channel {

/// Nanoseconds on a clock that every process shares.
inline std::int64_t now() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace clarion::channel
