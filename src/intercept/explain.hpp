#pragma once

// Why the driver failed a call, worked out from its arguments. Each explainer returns an empty Fault where
// it finds nothing, and may be given null handles.

#include "intercept/call.hpp"

namespace clarion::intercept {

// explain.cpp
/// Tries what can be wrong with any call, and the function's own explainer.
Fault explain_failure(const Call& call);
Fault explain_optional_feature(const Call& call);
Fault explain_query(const Call& call);

// explain_platform.cpp
Fault explain_listing(const Call& call);
Fault explain_partition(const Call& call);
Fault explain_queue(const Call& call);
Fault explain_profiling(const Call& call);
Fault explain_user_event(const Call& call);

// explain_memory.cpp
Fault explain_buffer(const Call& call);
Fault explain_sub_buffer(const Call& call);
Fault explain_image(const Call& call);
Fault explain_svm_allocation(const Call& call);

// explain_transfer.cpp
Fault explain_transfer(const Call& call);
Fault explain_unmap(const Call& call);

// explain_kernel.cpp
Fault explain_program(const Call& call);
Fault explain_build(const Call& call);
Fault explain_kernel(const Call& call);
Fault explain_argument(const Call& call);

// explain_launch.cpp
Fault explain_launch(const Call& call);

}  // namespace clarion::intercept
