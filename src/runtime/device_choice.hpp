#pragma once

#include <clarion/device.hpp>

#include <span>

namespace clarion::detail {

/// What find_device() picks among `candidates`, or null. An empty choice takes the best of all.
const Device* choose_device(std::span<const Device> candidates, std::string_view choice);

}  // namespace clarion::detail
