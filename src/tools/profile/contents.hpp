#pragma once

// Follows what buffers and images hold, and logs the transfers that were not needed.

#include <functional>

#include "tools/profile/log.hpp"

namespace clarion::tools::profile::contents {

/// Looks at a transfer's target, before that is overwritten.
void inspect_target(const intercept::Call& call, const intercept::Command& command);

/// Takes work that call `number` has queued. For a download that has yet to end, it gives what to run after
/// the program's wait for it.
std::function<void()> follow(const intercept::Call& call, const intercept::Command& command, const Site& site,
                             Index number);

/// Takes memory that call `number` made with CL_MEM_COPY_HOST_PTR.
void follow_creation(const intercept::Call& call, Index number);

/// Any memory may have been read and written.
void lose_track();

/// The program may have learnt of a download's end, and changed its bytes, with no wait.
void callback_began();

/// No command will read it any more.
void give_up(const intercept::Object& memory);

}  // namespace clarion::tools::profile::contents
