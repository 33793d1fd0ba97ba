#pragma once

#include "intercept/mirror/objects.hpp"

namespace clarion::intercept {

/// Whether the context's kernels may be given any of the host's memory.
bool shares_host_memory(cl_context context);

/// The allocation that holds the address. A freed one counts only where nothing else that is usable could
/// have taken its place unseen.
std::shared_ptr<SvmAllocation> find_svm_for_use(const void* address, cl_context context);

}  // namespace clarion::intercept
