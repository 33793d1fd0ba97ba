#pragma once

// What the processes of a run logged: a Profile's timeline, and the facts that only advice needs.

#include "report/profile/profile.hpp"

namespace clarion::report::profile {

using channel::profile::ObjectKind;
using channel::profile::QueueSeen;
using channel::profile::Shape;
using channel::profile::Wasted;

/// The launches of one site with one shape.
struct Launches {
    Shape shape;
    Index line = 0;
    Index queue = 0;  ///< Of the first.
    std::uint64_t count = 0;
    Nanoseconds device_time = 0;
    SlowestLaunch slowest;
};

/// A call that was spent on an object when an earlier one would have served.
struct Remake {
    ObjectKind kind{};
    Index call = 0;
    Index made = 0;                 ///< The call that made the object.
    std::uint32_t page_faults = 0;  ///< That its memory may have caused; given with the release.
};

struct Recording {
    /// Its commands are in the order of their calls, and each thread's calls in the order of their ends.
    /// Until they are named, it has a host line for each site.
    Profile profile;
    Nanoseconds length = 0;

    std::vector<QueueSeen> queues;
    std::deque<channel::profile::CommandTraits> traits;  ///< For each command.
    std::vector<Launches> launches;
    std::vector<Index> first_launches;  ///< The calls that first launched a kernel with some group size.
    std::deque<std::pair<Index, std::uint64_t>>
        creations;              ///< The calls that copied into new memory; its size.
    std::deque<Index> drains;   ///< The calls that waited for the last command of a queue.
    std::deque<Wasted> wasted;  ///< By the Profile's numbers for calls.
    std::deque<Remake> remakes;
    std::uint64_t missing = 0;  ///< Commands that it lacks.

    /// Null if the call queued none.
    [[nodiscard]] const Command* command_of(Index call) const;

    /// Those of the call's command, or of the memory that it made.
    [[nodiscard]] std::uint64_t bytes_of(Index call) const;

    [[nodiscard]] Index line_of(Index call) const { return profile.calls[call].line; }
};

}  // namespace clarion::report::profile
