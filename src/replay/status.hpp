#pragma once

#include <fmt/core.h>

#include <clarion/error.hpp>

namespace clarion::replay {

inline void require_success(cl_int status, std::string_view call, std::string_view object) {
    if (status != CL_SUCCESS)
        throw Error(fmt::format("{} gave {} for {}", call, status_name(status), object), status);
}

}  // namespace clarion::replay
