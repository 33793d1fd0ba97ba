#pragma once

// The order that a program gives its commands, by queues, wait lists, barriers and its own waits. The
// checker's waits go straight to the driver, and so count for nothing here.
//
// The layer cannot see how the program's threads synchronise. So once any of them has learnt that a command
// has ended, every command whose call begins later is taken to follow it.

#include <functional>
#include <mutex>

#include "intercept/call.hpp"

namespace clarion::checks::common::timeline {

/// Commands that run one after another: an in-order queue, or a chain of events in an out-of-order one.
struct Lane;

/// Names a command. It keeps no OpenCL object alive.
struct Stamp {
    std::shared_ptr<Lane> lane;
    std::uint64_t number = 0;  ///< Commands are numbered from 1, as they are queued.
};

// These three take no lock and allocate nothing.

/// Whether the program knows by now that the command has ended, from a wait, a status or a callback, for it
/// or for a command that follows it.
bool is_past(const Stamp& command);

/// Whether something that the timeline could not follow may have waited for the command.
bool is_in_doubt(const Stamp& command);

/// Either of those: whether the program may know.
bool has_host_seen_end(const Stamp& command);

/// The command that this thread is queueing. For command_queued() of the tools after the one that keeps the
/// timeline; a blocking command has been seen to end by then.
Stamp current_command();

struct Start;

/// A vector clock: for some lanes, the last command that is known to have ended.
class Clock {
public:
    [[nodiscard]] bool includes(const Stamp& command) const;
    [[nodiscard]] const std::vector<Stamp>& stamps() const { return stamps_; }

    /// Adds a command and all that it follows, but for those that `own` follows by its lane or its moment.
    void join(const Start& earlier, const Start& own);

private:
    std::vector<Stamp> stamps_;  ///< Sorted by lane.
};

/// A command, and what has ended when it starts.
struct Start {
    Stamp stamp;
    Clock before;
    /// When the last call that it depends on began: its own, or one that set a user event. What the host
    /// learnt only during that call, which may have blocked or been slowed by the checker, orders nothing.
    std::uint64_t moment = 0;

    /// For a command that was announced earlier. It holds only during the announcement.
    [[nodiscard]] bool follows(const Stamp& other) const;
};

/// The announcement of a command's start. It waits for the user events that the command depends on, since
/// what the host knows when it sets them orders the command too. So announcements come in an order in which
/// the commands could run. They come under lock(), and not at all for a command that a failed event stops.
using Listener = std::function<void(const Start&)>;

[[nodiscard]] std::unique_lock<std::mutex> lock();

// One tool keeps the timeline, by passing its hooks on to these.

void before_call(const intercept::Call& call);
void command_queued(const intercept::Call& call, const intercept::Command& command, Listener listener);
void after_call(const intercept::Call& call);
void event_reached(const intercept::Event& event, cl_int status);

/// Puts all commands so far in doubt.
void lose_track();

}  // namespace clarion::checks::common::timeline
