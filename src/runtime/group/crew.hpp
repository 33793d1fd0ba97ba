#pragma once

#include <clarion/device_group.hpp>

#include "runtime/group/division.hpp"

namespace clarion::detail::sharing {

struct Outcome {
    double seconds = 0;
    std::vector<DeviceFailure> failures;
};

/// Does the parts that `division` assigns: those of its first working member on this thread, and those of
/// each other on a thread of its own. Returns with all of them done, or throws as DeviceGroup::share() does.
Outcome carry_out(Division& division, std::span<const Context> contexts, const DeviceGroup::Work& work,
                  const Progress& progress);

/// Does one part on this thread, and waits for its commands unless `work_waits`. Gives what it threw, if
/// anything.
std::exception_ptr attempt(const DeviceGroup::Work& work, const Context& context, const Part& part,
                           bool work_waits = false);

}  // namespace clarion::detail::sharing
