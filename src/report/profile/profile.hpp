#pragma once

// All that one run of `clarion profile` learnt. A run may have millions of calls and commands, so those are
// small, and name what they share by its index.

#include <array>
#include <cstdint>
#include <deque>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "channel/profile_events.hpp"
#include "report/profile/lines.hpp"
#include "report/report.hpp"

namespace clarion::report::profile {

/// An instant is counted from the start of the run, on the host's clock.
using Nanoseconds = std::int64_t;

using channel::profile::Category;
using channel::profile::Index;
using channel::profile::none;

struct Interval {
    Nanoseconds start = 0;
    Nanoseconds end = 0;

    [[nodiscard]] Nanoseconds length() const { return end - start; }
};

constexpr std::array<std::string_view, 7> category_names{"kernels", "transfers", "profiler", "builds",
                                                         "set-up",  "waits",     "idle"};

struct Thread {
    int process = 0;
    int id = 0;
    std::string program;
};

struct Queue {
    int process = 0;
    int number = 0;  ///< From 1, in its process.
    std::string device;
};

/// The calls of one OpenCL function from one place in the host program, for one kernel if they launch any.
struct HostLine {
    std::string function;  ///< "clEnqueueWriteBuffer"
    std::string label;     ///< "filter.cpp:88"
    Place place;
    Category category = Category::setup;
    std::string command;  ///< The kernel's name, "upload", "download" and the like; empty if it queues none.
    Index kernel = none;

    std::uint64_t calls = 0;
    Nanoseconds host_time = 0;
    Nanoseconds device_time = 0;
    std::uint64_t bytes = 0;
};

/// A call on the host. Quick ones that queue and await nothing, such as clSetKernelArg, are not kept.
struct Call {
    Interval time;
    Index line = none;  ///< None for the profiler's own work.
    Index thread = 0;
};

/// A kernel or a transfer, as the device ran it.
struct Command {
    Interval time;
    std::uint64_t bytes = 0;
    Index call = 0;
    Index queue = 0;
};

struct SlowestLaunch {
    std::uint64_t number = 0;  ///< As `clarion capture` takes it; 0 if unknown.
    Nanoseconds time = -1;
};

/// The launches of the kernels that have one name, on the devices that have one name.
struct Kernel {
    std::string name;
    std::string device;
    std::uint64_t launches = 0;
    std::uint64_t launches_timed = 0;
    Nanoseconds device_time = 0;
    std::uint64_t bytes = 0;  ///< The sizes of each launch's buffers and images, added up.
    SlowestLaunch slowest;

    // Of the launches that took the most time.
    std::vector<std::uint64_t> global_size;
    std::vector<std::uint64_t> group_size;  ///< Empty where the driver chose it.
    std::uint64_t local_memory = 0;         ///< Bytes for a group.
    std::uint64_t private_memory = 0;       ///< Bytes for a work-item.

    // With --lines.
    std::vector<Line> lines;  ///< By file and number.
    std::vector<SourceFile> files;
    std::string why_not_counted;  ///< Empty if it was, or if nobody asked.
};

struct Advice {
    std::string kind;  ///< "repeated-transfer". Users' scripts rely on it.
    Nanoseconds saving = 0;
    std::string message;        ///< What is wasted, without a full stop.
    std::string mend;           ///< The same.
    std::vector<Index> places;  ///< Host lines; the one to change comes first.
    Index kernel = none;
    Index line = none;  ///< Of that kernel's.
};

struct Profile {
    std::vector<std::string> command_line;
    int program_status = 0;

    /// By Category. Without the profiler's, they add up to `duration`.
    std::array<Nanoseconds, category_names.size()> time{};
    Nanoseconds duration = 0;

    std::uint64_t commands_untimed = 0;  ///< They are given the time of others like them.

    std::vector<Advice> advice;  ///< The greatest saving first.
    std::vector<Kernel> kernels;
    std::vector<HostLine> host_lines;
    std::vector<std::string> warnings;

    // The timeline, in no order. It is longer than `duration` by the profiler's time.
    std::vector<Thread> threads;
    std::vector<Queue> queues;
    std::deque<Call> calls;
    std::deque<Command> commands;
};

std::string to_text(const Profile& profile, bool in_colour);
/// Only what --lines adds to that, with no places in the host program.
std::string to_lines_text(const Profile& profile, bool in_colour);
std::string to_json(const Profile& profile);

/// One page that needs no other file.
void write_html(const Profile& profile, std::ostream& out);

/// Chrome's trace event format, which Perfetto opens.
void write_trace(const Profile& profile, std::ostream& out);

}  // namespace clarion::report::profile
