#pragma once

// What a process under a tool tells the command. Whatever a function here was given is safe once it returns,
// even if the process is then killed. All may be called from any thread, after fork() and during exit.

#include <atomic>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "channel/call_stack.hpp"
#include "channel/finding.hpp"

namespace clarion::channel {

/// A place in the host program: "ROLE at filter.cpp:88".
struct HostPlace {
    std::string role;  ///< "launched", "called", "buffer created", "released"
    CallStack stack;
};

/// What a launch went without, though it had the other checks. It is shown as
///
///     CHECKS not checked in 2 launches of 'fft': REASON
struct Omission {
    std::string checks;  ///< "races"
    std::string reason;
};

namespace journal {

/// Says that this process has called OpenCL.
void begin();

/// Findings of one site, in any process, are merged: the first gives the words, and the counts add up.
/// A site is the kind, the title, the kernel and the kernel's line with its text; where there is no line,
/// the first host place stands in for it. `variant` tells apart what those would merge, such as two
/// arguments set by one call in a loop. Repeats take no further space.
void record(const Finding& finding, const std::vector<HostPlace>& places, std::string_view variant = {});

/// Keeps a program's text and the call that gave it, so that the report can look for the file that a
/// SourceLine of it came from. A failure costs only that.
void record_source(std::string_view text, const CallStack& given);

/// For the event log. report::decode_site() gives it back as a site's only place.
std::string encoded_stack(const CallStack& stack);

/// Counts the launches of the kernels of this name, in all processes. Null where the journal has no room.
std::atomic<std::uint64_t>* launch_counter(std::string_view kernel);

/// One that a tool's processes share, and that starts at 0. Null likewise.
std::atomic<std::uint64_t>* shared_counter(std::string_view name);

/// Launches that are queued and not yet counted below. Those left open are reported as unchecked.
void count_open_launches(int change);

void count_checked_launch();

/// `reason` completes "not checked, because ...".
void count_unchecked_launch(std::string_view kernel, std::string_view reason);

/// It counts as an unchecked launch, once.
void count_partly_checked_launch(std::string_view kernel, std::span<const Omission> omissions);

/// For one that the user chose to leave out. It does not fail the run.
void count_skipped_launch();

/// For a call that went to the driver without the tools having seen it.
void count_missed_call();

/// For one that the event log had no room for.
void count_lost_event();

}  // namespace journal

}  // namespace clarion::channel
