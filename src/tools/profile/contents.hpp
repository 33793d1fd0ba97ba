#pragma once

// Follows what buffers and images hold, and logs the transfers that were not needed.

#include "tools/profile/backlog.hpp"

namespace clarion::tools::profile::contents {

/// Looks at an upload's target, before that is overwritten.
void inspect_target(const intercept::Call& call, const intercept::Command& command);

/// Takes work that call `number` has queued.
backlog::AtEnd follow(const intercept::Call& call, const intercept::Command& command, const Site& site,
                      Index number);

/// Takes memory that call `number` made with CL_MEM_COPY_HOST_PTR.
void follow_creation(const intercept::Call& call, const Site& site, Index number);

/// No command will read it any more.
void give_up(const intercept::Object& memory);

}  // namespace clarion::tools::profile::contents
