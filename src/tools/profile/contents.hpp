#pragma once

// Follows what buffers and images hold, and logs the transfers that were not needed.

#include "tools/profile/backlog.hpp"
#include "tools/profile/transfer.hpp"

namespace clarion::tools::profile::contents {

/// For an upload or a download whose bytes are followed. It has no site and number yet.
std::optional<Transfer> transfer_of(const intercept::Call& call, const intercept::Command& command);

/// Looks at an upload's target, before that is overwritten.
void inspect_target(const intercept::Call& call, const intercept::Command& command, const Transfer& upload);

/// Takes work that call `number` has queued, with its transfer_of().
backlog::AtEnd follow(const intercept::Call& call, const intercept::Command& command,
                      std::optional<Transfer> transfer, const Site& site, Index number);

/// Takes memory that call `number` made with CL_MEM_COPY_HOST_PTR.
void follow_creation(const intercept::Call& call, const Site& site, Index number);

/// No command will read it any more.
void give_up(const intercept::Object& memory);

}  // namespace clarion::tools::profile::contents
