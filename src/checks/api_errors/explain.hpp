#pragma once

// Why the driver failed a call, worked out from its arguments. Each explainer returns an empty CallFault
// where it finds nothing, and may be given null handles.

#include "checks/common/fault.hpp"

namespace clarion::checks::api_errors {

using namespace intercept;
using namespace common;

// explain.cpp
/// Tries what can be wrong with any call, and the function's own explainer.
CallFault explain_failure(const Call& call);
CallFault explain_optional_feature(const Call& call);
CallFault explain_query(const Call& call);

// explain_platform.cpp
CallFault explain_listing(const Call& call);
CallFault explain_partition(const Call& call);
CallFault explain_queue(const Call& call);
CallFault explain_profiling(const Call& call);
CallFault explain_user_event(const Call& call);

// explain_memory.cpp
CallFault explain_buffer(const Call& call);
CallFault explain_sub_buffer(const Call& call);
CallFault explain_image(const Call& call);
CallFault explain_svm_allocation(const Call& call);

// explain_transfer.cpp
CallFault explain_transfer(const Call& call);
CallFault explain_unmap(const Call& call);

// explain_kernel.cpp
CallFault explain_program(const Call& call);
CallFault explain_build(const Call& call);
CallFault explain_kernel(const Call& call);
CallFault explain_argument(const Call& call);

// explain_launch.cpp
CallFault explain_launch(const Call& call);

}  // namespace clarion::checks::api_errors
