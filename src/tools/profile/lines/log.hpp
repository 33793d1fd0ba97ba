#pragma once

#include <cstdint>
#include <vector>

namespace clarion::tools::profile::lines {

using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;

#include "tools/profile/lines/log_layout.h"

using LogHead = __clarion_log_head;
using LogRecord = __clarion_log_record;
constexpr std::uint32_t end_groups = __CLARION_END_GROUPS;

/// What to log of a launch. Groups, a group's warps and a loop's turns are each divided into strata of
/// consecutive ones, and one of each stratum stands for all of it.
struct Sampling {
    static constexpr std::uint32_t most_bits = 31;

    std::uint32_t lanes = 32;      ///< Of a warp.
    std::uint32_t group_bits = 0;  ///< A stratum has 2 to that power of groups.
    std::uint32_t warp_bits = 0;
    /// Turns 2^n to 2^(n+1) make at most 2 to that power of strata, so a loop's log grows as the logarithm of
    /// its length.
    std::uint32_t turn_bits = most_bits;
};

/// What one run of the instrumented kernel logged.
struct Log {
    Sampling sampling;
    LogHead head{};
    std::vector<LogRecord> records;  ///< None if it overflowed.

    [[nodiscard]] bool has_overflowed() const { return head.records > head.capacity; }
    [[nodiscard]] std::uint32_t inner_groups() const {
        return head.groups > end_groups ? head.groups - end_groups : 0;
    }
    [[nodiscard]] std::uint32_t warps() const {
        return (head.group_size + sampling.lanes - 1) / sampling.lanes;
    }
};

}  // namespace clarion::tools::profile::lines
