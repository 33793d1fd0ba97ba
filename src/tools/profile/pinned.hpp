#pragma once

// The host memory that drivers have pinned: mapped buffers with CL_MEM_ALLOC_HOST_PTR.

#include "intercept/call.hpp"

namespace clarion::tools::profile::pinned {

/// Takes a map or an unmap that was queued.
void follow(const intercept::Call& call, const intercept::Command& command);

bool holds(std::uintptr_t address);

}  // namespace clarion::tools::profile::pinned
