#pragma once

#include <chrono>
#include <map>

#include "report/journal_file.hpp"
#include "session/supervisor.hpp"

namespace clarion::session {

/// Tells the user of a tool's own work that lasts, which would otherwise pass for a program that hangs.
class Heartbeat {
public:
    explicit Heartbeat(Tell tell) : tell_(std::move(tell)) {}

    /// Tells of each after five seconds, again as its age doubles, and at least once a minute.
    void observe(const std::vector<report::Activity>& activities, std::chrono::steady_clock::time_point now);

private:
    Tell tell_;
    std::map<std::chrono::steady_clock::time_point, std::chrono::seconds> due_ages_;  ///< By their starts.
};

}  // namespace clarion::session
