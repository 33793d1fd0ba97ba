#pragma once

// Numbers a process's sites, queues, calls and commands, and logs them.

#include <atomic>

#include "channel/profile_events.hpp"
#include "intercept/call.hpp"

namespace clarion::tools::profile {

using channel::profile::Category;
using channel::profile::Index;
using channel::profile::none;

/// A place in the program that calls one function, for one kernel and one device. It lasts as long as the
/// process.
struct Site : intercept::ToolState {
    Index index = 0;
};

/// `command` names the kernel or the transfer that the call queues on `device`.
const Site& site_of(std::string_view function, const channel::CallStack& stack, Category category,
                    std::string_view command = {}, cl_device_id device = nullptr);

/// On this thread.
channel::profile::Called called(const Site& site, std::int64_t start, std::int64_t end);

/// These give the call's number.
Index log_call(const channel::profile::Called& call);
Index log_call(const channel::profile::Drained& call);
Index log_call(const channel::profile::SpentOn& call);

struct LoggedCommand {
    Index call = 0;
    Index command = 0;
};

/// It fills in the queue.
LoggedCommand log_command(channel::profile::Queued queued, const intercept::Queue& queue);

/// Has the log say which process it is. Whatever logs an event by itself calls this first.
void begin_log();

}  // namespace clarion::tools::profile
