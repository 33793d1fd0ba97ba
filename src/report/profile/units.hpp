#pragma once

// Quantities in words, to three figures.

#include <span>

#include "report/profile/profile.hpp"

namespace clarion::report::profile {

/// "12.5 ms"
std::string time_text(Nanoseconds time);

/// "16 MiB"
std::string size_text(std::uint64_t bytes);

/// "1024x1024"
std::string range_text(std::span<const std::uint64_t> sizes);

/// 0 where no time passed.
double bytes_a_second(std::uint64_t bytes, Nanoseconds time);

/// By the device's time, or by the call's where that did the copying.
inline double bytes_a_second(const HostLine& line) {
    return bytes_a_second(line.bytes, line.command.empty() ? line.host_time : line.device_time);
}

}  // namespace clarion::report::profile
