#pragma once

// What a process is in the middle of. Each of these stands in the journal until its object is destroyed, so
// the command learns of it however the process ends.

#include <atomic>
#include <cstdint>
#include <memory>

#include "channel/journal.hpp"

namespace clarion::channel::journal {

struct Subtract {
    void operator()(std::atomic<std::uint64_t>* counter) const { *counter -= amount; }

    std::uint64_t amount = 0;
};

/// Null where the journal had no room.
using Pending = std::unique_ptr<std::atomic<std::uint64_t>, Subtract>;

/// A launch that has not been seen to end. Quick from the second time at one place.
Pending open_launch(std::string_view kernel, const CallStack& stack);

/// One that the driver says is running.
Pending running_launch(std::string_view kernel, const CallStack& stack);

/// What a launch has found so far. It gives way to what record() is told of the same site.
Pending record_for_now(const Finding& finding, const std::vector<HostPlace>& places,
                       std::string_view variant);

/// Work that holds the program up. If it lasts, the command tells the user "still ACTIVITY".
Pending busy_with(std::string_view activity);

}  // namespace clarion::channel::journal
