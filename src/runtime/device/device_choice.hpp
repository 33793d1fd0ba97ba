#pragma once

#include <clarion/device.hpp>

#include <span>
#include <tuple>

namespace clarion::detail {

using Merit = std::tuple<bool, bool, bool, std::uint64_t>;

/// Greater for a device that is likely to be faster.
Merit merit(const Device& device);

/// What "all" picks: the available ones, best first, and each from one platform only.
std::vector<const Device*> distinct_devices(std::span<const Device> candidates);

/// What find_device() picks among `candidates`, or null. An empty choice takes the best of all.
const Device* choose_device(std::span<const Device> candidates, std::string_view choice);

}  // namespace clarion::detail
