#pragma once

// What a launch must satisfy before the driver sees it. Text is built only on failure.

#include <clarion/device.hpp>
#include <clarion/range.hpp>

#include "runtime/program/signature.hpp"

namespace clarion::detail {

/// What the driver says of one kernel on one device.
struct KernelLimits {
    std::size_t max_group_size = 0;
    Range::Sizes required_group{};  ///< All 0 without reqd_work_group_size.
    std::uint64_t own_local_memory = 0;
};

/// The range with the kernel's required group, if it has one. Throws if the group cannot work.
Range check_group(const Signature& signature, const KernelLimits& limits, const Device& device,
                  const Range& range);

/// Throws if the group is larger than the driver promises for this kernel. NVIDIA's runs many groups
/// that are, so this only explains a launch that was refused.
void check_promised_group(const Signature& signature, const KernelLimits& limits, const Device& device,
                          const Range& range);

}  // namespace clarion::detail
