#pragma once

// The commands whose times are yet to be read. A callback for each event would cost the driver more, and
// might not run before the program exits.

#include <functional>

#include "tools/profile/log.hpp"
#include "tools/profile/pace.hpp"

namespace clarion::tools::profile::backlog {

/// It is told whether the command succeeded, and a wait of the program's is what found it ended.
using AtEnd = std::function<void(bool was_awaited)>;

/// The state of a program's event while the backlog has a reference to it.
struct Held {
    std::atomic<bool> is_held = true;
};

struct Pending {
    cl_event event = nullptr;  ///< The backlog takes over one reference.
    Index command = 0;
    Pace* pace = nullptr;  ///< If any, it gets the time for this shape.
    std::uint64_t shape = 0;
    AtEnd at_end;
    std::shared_ptr<intercept::Object> programs_event;  ///< Null unless the program has the event too.
};

void add(const std::shared_ptr<intercept::Object>& queue, Pending command);

enum class Occasion {
    wait,  ///< The program is about to return from one.
    meanwhile,
    last_chance,  ///< Look past a command that has not ended, too.
};

/// Logs the times of those that have ended. It never waits.
void collect(Occasion occasion);

}  // namespace clarion::tools::profile::backlog
