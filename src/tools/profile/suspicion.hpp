#pragma once

// Comparing all of a transfer's bytes costs more than moving them. So samples pick the suspects, a few of
// those are compared in full, and they speak for the rest.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

#include "channel/profile_events.hpp"

namespace clarion::tools::profile {

/// About one buffer, or one place in the program. Suspects 1, 2, 4, 7, 11 and so on are compared.
class Suspicion {
public:
    [[nodiscard]] bool wants_comparison() const { return !is_cleared_ && suspects_ + 1 >= next_; }

    void compared(bool was_equal) {
        is_cleared_ |= !was_equal;
        next_ = (suspects_ + 1) * 3 / 2 + 1;
    }

    /// Counts a suspect, and gives what to log of it: itself while all comparisons have found equal bytes,
    /// and a retraction after the first that has not.
    std::optional<channel::profile::Wasted> add(channel::profile::Wasted suspect) {
        ++suspects_;
        suspect.is_retraction = is_cleared_;
        const bool is_logged = is_cleared_ ? std::exchange(has_accused_, false) : (has_accused_ = next_ > 0);
        return is_logged ? std::optional(suspect) : std::nullopt;
    }

private:
    std::uint64_t suspects_ = 0;
    std::uint64_t next_ = 0;
    bool is_cleared_ = false;
    bool has_accused_ = false;
};

/// How many bytes may be compared in full: 32 MiB, and a 128th of what the program moves.
class Allowance {
public:
    void add_moved(std::uint64_t bytes) { left_ += static_cast<std::int64_t>(bytes / 128); }

    /// For a suspect it may be overdrawn, or the largest transfers would never be compared.
    bool take(std::uint64_t bytes, bool is_suspect) {
        constexpr std::int64_t least_charge = 64 << 10;
        const std::int64_t charge = std::max(static_cast<std::int64_t>(bytes), least_charge);
        if (left_ < (is_suspect ? 0 : charge)) return false;
        left_ -= charge;
        return true;
    }

private:
    std::atomic<std::int64_t> left_ = 32 << 20;
};

}  // namespace clarion::tools::profile
