#pragma once

// What the tool logs for the command.

#include <cstdint>

namespace clarion::tools::profile {

/// A kernel or a transfer was queued.
struct Queued {
    static constexpr std::uint32_t type = 1;
};

/// One has ended. The text is its name, a line break and the device's name.
struct Timed {
    static constexpr std::uint32_t type = 2;

    bool is_kernel = false;
    std::uint64_t bytes = 0;
    std::uint64_t nanoseconds = 0;
};

}  // namespace clarion::tools::profile
