#include <fmt/core.h>

#include <utility>

#include "report/profile/advice/adviser.hpp"
#include "report/profile/units.hpp"

namespace clarion::report::profile {

namespace {

/// A wait or two may be there to take a time, and say nothing of a loop.
constexpr std::uint64_t fewest_waits = 4;

/// Between two commands, even in a full queue.
constexpr Nanoseconds dispatch_time = 1500;

constexpr Nanoseconds least_host_work = 100'000;

/// The commands that a thread queues from one wait to the next.
struct Batch {
    const Command* first = nullptr;
    Index queue = none;
    bool has_one_queue = true;
    bool concerns_host = false;
    Nanoseconds end = 0;
    Nanoseconds device_time = 0;
    const Call* wait = nullptr;  ///< That ended it.

    void add(const Command& command, channel::profile::CommandTraits traits) {
        if (first == nullptr) first = &command;
        has_one_queue &= std::exchange(queue, command.queue) == command.queue || first == &command;
        concerns_host |= traits.concerns_host || traits.is_blocking;
        end = std::max(end, command.time.end);
        device_time += command.time.length();
    }
};

class WaitAdvice {
public:
    explicit WaitAdvice(Adviser& adviser) : adviser_(adviser), recording_(adviser.recording) {}

    /// Judges the wait between two batches of one thread.
    void judge(const Batch& before, const Batch& after) {
        const Interval gap{before.end, after.first->time.start};
        const QueueSeen& queue = recording_.queues[before.queue];
        const Nanoseconds host_work = adviser_.breakdown.idle(
            {before.wait->time.end, recording_.profile.calls[after.first->call].time.start});
        // On a CPU, the host's work takes a core from the kernels, unless it is a wait for a file.
        const double slowing = queue.is_cpu ? 0.7 / std::max(queue.compute_units, 1U) : 0;
        const auto hidden_work = static_cast<Nanoseconds>(static_cast<double>(host_work) * (1 - slowing));
        const Index line = before.wait->line;
        if (!before.concerns_host && before.has_one_queue && after.has_one_queue &&
            before.queue == after.queue && queue.is_in_order) {
            Tally& tally = needless_[line];
            ++tally.count;
            const Nanoseconds lost = adviser_.breakdown.in_driver(gap) + hidden_work - dispatch_time;
            const Nanoseconds waited =
                before.wait->time.length() - adviser_.breakdown.compiling(before.wait->time);
            tally.saving += std::max<Nanoseconds>(std::min(lost, waited), 0);
            return;
        }
        ++needed_[line];
        if (host_work < least_host_work) return;
        Tally& tally = idle_[line];
        ++tally.count;
        tally.time += host_work;
        tally.saving += std::min(hidden_work, before.device_time);
        tally.partner = recording_.line_of(after.first->call);
    }

    void give() {
        std::erase_if(needless_, [](const auto& entry) { return entry.second.count < fewest_waits; });
        adviser_.give("needless-wait", needless_, [](const Tally& tally, const HostLine&) {
            return Wording{
                tally.count_of("wait", "waits") + " let the queue run dry, and gave the host nothing",
                "leave the wait out, or make it a clFlush: the queue keeps its commands in order"};
        });
        // If only a few gaps are long, the program was interrupted.
        std::erase_if(idle_, [&](const auto& entry) {
            return entry.second.count < std::max(fewest_waits, needed_[entry.first] / 2 + 1);
        });
        adviser_.give("idle-device", idle_, [](const Tally& tally, const HostLine&) {
            return Wording{
                fmt::format("after {}, the device stood idle while the host worked for {} on average",
                            tally.count_of("wait", "waits"),
                            time_text(tally.time / static_cast<Nanoseconds>(tally.count))),
                "where one step does not need the last one's result, queue it before the host's work, "
                "with a second set of buffers and transfers that do not block"};
        });
    }

private:
    Adviser& adviser_;
    const Recording& recording_;
    Tallies needless_;
    Tallies idle_;
    std::map<Index, std::uint64_t> needed_;  ///< How many waits, by host line.
};

}  // namespace

void advise_on_waits(Adviser& adviser) {
    const Profile& profile = adviser.recording.profile;
    WaitAdvice advice(adviser);
    std::vector<std::pair<Batch, Batch>> batches(
        profile.threads.size());  // The last whole one, and the next.
    const auto close = [&](Index thread, const Call* wait) {
        auto& [before, batch] = batches[thread];
        if (batch.first == nullptr) return;
        if (before.wait != nullptr) advice.judge(before, batch);
        batch.wait = wait;
        before = std::exchange(batch, {});
    };
    std::size_t next = 0;
    auto drain = adviser.recording.drains.begin();
    for (Index index = 0; index < profile.calls.size(); ++index) {
        const Call& call = profile.calls[index];
        if (call.line == none) continue;
        bool waits = drain != adviser.recording.drains.end() && *drain == index;
        if (waits) ++drain;
        if (next < profile.commands.size() && profile.commands[next].call == index) {
            waits = adviser.recording.traits[next].is_blocking;
            batches[call.thread].second.add(profile.commands[next], adviser.recording.traits[next]);
            ++next;
        }
        if (waits) close(call.thread, &call);
    }
    for (Index thread = 0; thread < batches.size(); ++thread) close(thread, nullptr);
    advice.give();
}

}  // namespace clarion::report::profile
