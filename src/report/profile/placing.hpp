#pragma once

// Puts commands on the host's clock.

#include <optional>

#include "report/profile/recording.hpp"

namespace clarion::report::profile {

/// Maps a device's clock to the host's. A command is stamped as queued during its call, and each call narrows
/// the offset that fits; so it also follows a clock that drifts.
class DeviceClock {
public:
    Interval place(const channel::profile::Ended& times, const Interval& call, bool is_blocking);

private:
    std::optional<Nanoseconds> offset_;
};

/// Each command that was not timed has its assumed length. It is put as early as its call and its queue
/// allow, and moved back or cut short where it would run into the next.
void place_untimed(Recording& recording);

}  // namespace clarion::report::profile
