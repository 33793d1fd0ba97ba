#pragma once

#include <clarion/device_group.hpp>

#include "runtime/group/dispatcher.hpp"

namespace clarion::detail::scheduling {

struct Outcome {
    double seconds = 0;
    std::vector<DeviceFailure> failures;
};

/// Does the parts that `dispatcher` assigns: those of its first active member on this thread, and those of
/// each other on a thread of its own. Returns with all of them done, or throws as DeviceGroup::share() does.
Outcome execute(Dispatcher& dispatcher, std::span<const Context> contexts, const DeviceGroup::Work& work,
                const ShareOptions& options);

/// Does one part on this thread, and waits for its commands unless `work_waits`. Gives what it threw, if
/// anything.
std::exception_ptr run_part(const DeviceGroup::Work& work, const Context& context, const Part& part,
                            bool work_waits);

}  // namespace clarion::detail::scheduling
