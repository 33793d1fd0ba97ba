#pragma once

// Comparing all of a transfer's bytes costs more than moving them. So samples pick the suspects, a few of
// those are compared in full, and they speak for the rest.

#include <atomic>
#include <cstdint>

namespace clarion::tools::profile {

/// About one buffer, or one place in the program. The first two suspects are compared, and ever fewer of the
/// rest.
class Suspicion {
public:
    void add_suspect() { ++suspects_; }

    [[nodiscard]] bool wants_comparison() const { return !is_cleared_ && suspects_ + 1 >= next_; }

    void compared(bool was_equal) {
        is_cleared_ |= !was_equal;
        next_ = suspects_ == 0 ? 2 : 7 * (suspects_ + 1) + 1;
    }

    /// Some comparison has found equal bytes, and none has found others.
    [[nodiscard]] bool is_confirmed() const { return next_ > 0 && !is_cleared_; }

private:
    std::uint64_t suspects_ = 0;
    std::uint64_t next_ = 0;
    bool is_cleared_ = false;
};

/// How many bytes may be compared in full: 32 MiB, and a 64th of what the program moves.
class Allowance {
public:
    void add_moved(std::uint64_t bytes) { left_ += static_cast<std::int64_t>(bytes / 64); }

    /// For a suspect it may be overdrawn, or the largest transfers would never be compared.
    bool take(std::uint64_t bytes, bool is_suspect) {
        if (left_ < (is_suspect ? 0 : static_cast<std::int64_t>(bytes))) return false;
        left_ -= static_cast<std::int64_t>(bytes);
        return true;
    }

private:
    std::atomic<std::int64_t> left_ = 32 << 20;
};

}  // namespace clarion::tools::profile
