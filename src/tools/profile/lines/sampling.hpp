#pragma once

#include <functional>

#include "tools/profile/lines/log.hpp"

namespace clarion::tools::profile::lines {

/// The records that a log has room for.
constexpr std::uint32_t log_capacity = 1 << 21;

/// Has `run` log a warp each of three groups, and then as much of the launch as is quick to count. Only where
/// even the least sample is too large has the result overflowed.
Log log_a_sample(std::uint32_t lanes, const std::function<Log(const Sampling&)>& run);

}  // namespace clarion::tools::profile::lines
