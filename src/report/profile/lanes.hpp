#pragma once

// The timeline as the page and the trace draw it. Its slices are calls and commands, and its tracks are
// threads and queues. Slices that overlap, as on an out-of-order queue, go to further lanes of their track.

#include <vector>

#include "report/profile/profile.hpp"

namespace clarion::report::profile {

struct Lane {
    Index track = 0;
    Index depth = 0;            ///< From 0, in its track.
    std::vector<Index> slices;  ///< In order of time. No two overlap.
};

/// Where a slice is drawn. It is never empty, and a command starts after its call does, even if the device's
/// clock disagrees: Perfetto drops an arrow that leads backwards.
Interval drawn_time(const Call& call);
Interval drawn_time(const Command& command, const Profile& profile);

/// By track and depth. Each track has as few as it can, and none if it is empty.
std::vector<Lane> call_lanes(const Profile& profile);
std::vector<Lane> command_lanes(const Profile& profile);

}  // namespace clarion::report::profile
