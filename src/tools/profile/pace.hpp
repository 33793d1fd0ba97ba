#pragma once

#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "tools/profile/digest.hpp"

namespace clarion::tools::profile {

/// How long a site's commands take. A timed event costs NVIDIA's driver 10 µs, twice as much as a launch. So
/// once a site's commands have been short and alike for a while, only a random few are timed, until one
/// differs.
class Pace {
public:
    /// The time to assume for a command of this shape; nothing if it is to be timed, as one in `stride` is.
    std::optional<std::uint32_t> assume(std::uint64_t shape, std::uint64_t stride) {
        const std::lock_guard lock(mutex_);
        if (shape != shape_ || alike_ < fewest_alike || mean() > longest ||
            mix(shape, ++turns_) % stride == 0)
            return std::nullopt;
        return static_cast<std::uint32_t>(mean());
    }

    void add(std::uint64_t shape, std::int64_t time) {
        const std::lock_guard lock(mutex_);
        if (shape != shape_ || alike_ == 0 || std::abs(time - mean()) > mean() / 10 + jitter) {
            shape_ = shape;
            alike_ = total_ = 0;
        }
        ++alike_;
        total_ += time;
    }

private:
    static constexpr std::int64_t fewest_alike = 32;
    static constexpr std::int64_t longest = 1'000'000;
    static constexpr std::int64_t jitter = 3000;

    [[nodiscard]] std::int64_t mean() const { return total_ / alike_; }

    std::mutex mutex_;
    std::uint64_t shape_ = 0;
    std::int64_t alike_ = 0;
    std::int64_t total_ = 0;
    std::uint64_t turns_ = 0;
};

}  // namespace clarion::tools::profile
