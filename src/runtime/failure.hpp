#pragma once

#include "base/status.hpp"

namespace clarion::detail {

inline void check(cl_int status, std::string_view call, std::string_view object) {
    if (status != CL_SUCCESS) throw Error(base::describe_failure(status, call, object), status);
}

}  // namespace clarion::detail
