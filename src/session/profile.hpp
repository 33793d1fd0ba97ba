#pragma once

#include "report/profile/profile.hpp"
#include "session/instrumenting.hpp"
#include "session/supervisor.hpp"

namespace clarion::session {

struct ProfileRequest {
    std::vector<std::string> command;
    LinesRequest lines;
    bool times_all = false;
    Tell tell;
};

/// Runs a program under the profiler. Throws an Error if it cannot start.
report::profile::Profile profile(const ProfileRequest& request);

}  // namespace clarion::session
