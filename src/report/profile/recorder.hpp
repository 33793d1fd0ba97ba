#pragma once

#include <memory>

#include "channel/event_log.hpp"
#include "report/profile/recording.hpp"

namespace clarion::report::profile {

/// Turns the events of a run into a Recording. Its times are those of channel::now().
class Recorder {
public:
    virtual ~Recorder() = default;

    /// Throws Damaged for an event that makes no sense.
    virtual void read(const channel::LoggedEvent& event) = 0;

    /// Call it once, last.
    virtual Recording finish(std::int64_t end) = 0;
};

std::unique_ptr<Recorder> make_recorder(std::int64_t start);

}  // namespace clarion::report::profile
