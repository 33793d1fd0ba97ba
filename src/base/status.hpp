#pragma once

#include <clarion/error.hpp>

#include <string>
#include <string_view>

namespace clarion::base {

/// "CALL failed with STATUS for OBJECT: CAUSE". Without a cause, the usual one for the status is given.
std::string describe_failure(cl_int status, std::string_view call, std::string_view object,
                             std::string_view cause = {});

/// Whether drivers use this status to report that an earlier kernel faulted.
bool may_report_earlier_fault(cl_int status);

}  // namespace clarion::base
