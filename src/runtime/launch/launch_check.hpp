#pragma once

// What a launch must satisfy before the driver sees it. Text is built only on failure.

#include <clarion/detail/argument.hpp>
#include <clarion/device.hpp>
#include <clarion/range.hpp>

#include <span>

#include <clarion/detail/signature.hpp>

namespace clarion::detail {

/// What the driver says of one kernel on one device.
struct KernelLimits {
    std::size_t max_group_size = 0;
    Range::Sizes required_group{};  ///< All 0 without reqd_work_group_size.
    std::uint64_t own_local_memory = 0;
};

/// Throws an ArgumentError unless every argument suits its parameter and the local memory fits.
void check_arguments(const Signature& signature, const KernelLimits& limits, const Queue& queue,
                     std::span<const Argument> arguments);

/// The range with the kernel's required group, if it has one. Throws if the group cannot work.
Range check_group(const Signature& signature, const KernelLimits& limits, const Device& device,
                  const Range& range);

/// Throws if the group is larger than the driver promises for this kernel. NVIDIA's runs many groups
/// that are, so this only explains a launch that was refused.
void check_promised_group(const Signature& signature, const KernelLimits& limits, const Device& device,
                          const Range& range);

}  // namespace clarion::detail
