#include "tools/profile/contents.hpp"

#include <mutex>

#include "channel/event_log.hpp"
#include "tools/profile/digest.hpp"
#include "tools/profile/history.hpp"
#include "tools/profile/overhead.hpp"
#include "tools/profile/per_process.hpp"
#include "tools/profile/read_back.hpp"
#include "tools/profile/round_trips.hpp"

namespace clarion::tools::profile::contents {

using namespace intercept;
using channel::profile::Wasted;

namespace {

/// A kernel may set a flag seldom enough to pass every comparison.
constexpr std::size_t largest_flags = 4096;

struct Tracker {
    std::mutex mutex;  ///< Guards each History.
    std::atomic<std::uint64_t> callbacks = 0;
};

/// From inspect_target() to follow(): the earlier call that left a download's bytes in its target.
struct LeftInTarget {
    Index call = none;
};

History& history_of(Memory& memory) {
    return memory.storage().state<History>();
}

/// The host can read such memory with no command.
bool is_followed(const MemoryUse& use) {
    return use.memory() != nullptr && (use.memory()->storage().flags & CL_MEM_USE_HOST_PTR) == 0;
}

/// Of an upload or a download.
std::optional<HostSpan> host_side(const Call& call, const Command& command) {
    const bool has_one = command.type == CommandType::read || command.type == CommandType::write;
    if (!has_one || command.uses.empty() || !is_followed(command.uses.front())) return std::nullopt;
    const std::vector<HostSpan> spans = host_spans_of(call);
    return spans.empty() ? std::nullopt : std::optional(spans.front());
}

bool is_suspect(const History& history, const Region* earlier, const HostSpan& upload, const Sample& sample) {
    return earlier != nullptr && earlier->sample == sample.hash &&
           (bytes_in(upload) > largest_flags || !history.may_have_changed(*earlier));
}

void follow_upload(Memory& memory, const Footing& footing, const HostSpan& span, Index number) {
    const Overhead overhead;
    const Sample sample = sample_of(span).value_or(Sample{});
    const Index download = round_trips::download_of(span, sample, memory.context);
    const std::lock_guard lock(per_process<Tracker>().mutex);
    History& history = history_of(memory);
    const Region* earlier = history.region_at(footing);
    if (download != none) {
        channel::event_log::append(Wasted{Wasted::Why::round_trip, number, download});
    } else if (is_suspect(history, earlier, span, sample)) {
        history.repeats.add_suspect();
        if (sample.is_whole || history.repeats.is_confirmed())
            return channel::event_log::append(Wasted{Wasted::Why::repeated, number, earlier->call});
    }
    history.add({footing, sample.hash, span.begin, number, true});
}

struct Download {
    std::shared_ptr<Object> memory;
    Footing footing;
    HostSpan span;
    const Site* site = nullptr;
    Index call = 0;

    void take_sample(Validity validity) const {
        const Overhead overhead;
        const std::optional<Sample> sample = sample_of(span, validity);
        if (!sample) return;
        round_trips::add_download(span, *sample, validity, memory->context, *site, call);
        const std::lock_guard lock(per_process<Tracker>().mutex);
        Region* region = history_of(static_cast<Memory&>(*memory)).region_at(footing);
        if (region != nullptr && region->call == call) region->sample = sample->hash;
    }
};

std::function<void()> follow_download(const Download& download, bool is_blocking) {
    Tracker& tracker = per_process<Tracker>();
    {
        const std::lock_guard lock(tracker.mutex);
        history_of(static_cast<Memory&>(*download.memory))
            .add({download.footing, std::nullopt, download.span.begin, download.call});
    }
    if (is_blocking) {
        download.take_sample(Validity::sure);
        return {};
    }
    return [download, &tracker, callbacks = tracker.callbacks.load()] {
        if (tracker.callbacks == callbacks) download.take_sample(Validity::doubtful);
    };
}

void mark_used(Object* object, bool is_written) {
    auto* memory = dynamic_cast<Memory*>(object);
    if (memory != nullptr) history_of(*memory).mark_used(is_written);
}

}  // namespace

void inspect_target(const Call& call, const Command& command) {
    const std::optional<HostSpan> span = host_side(call, command);
    if (!span) return;
    const Overhead overhead;
    const MemoryUse& use = command.uses.front();
    std::unique_lock lock(per_process<Tracker>().mutex);
    History& history = history_of(*use.memory());
    // Only a size that the driver has taken before is safe to read by.
    const Region* earlier = history.region_at(footing_of(use));
    if (earlier == nullptr || !earlier->sample) return;
    if (command.type == CommandType::read) {
        if (earlier->host == span->begin && !history.may_have_changed(*earlier) &&
            sample_of(*span).value_or(Sample{}).hash == earlier->sample)
            call.state<LeftInTarget>().call = earlier->call;
        return;
    }
    if (!history.repeats.wants_comparison()) return;
    const Sample sample = sample_of(*span).value_or(Sample{});
    if (sample.is_whole || !is_suspect(history, earlier, *span, sample) ||
        !per_process<Allowance>().take(bytes_in(*span), true))
        return;
    lock.unlock();
    const std::optional<bool> is_held = target_holds(call, command, *span);
    lock.lock();
    if (is_held) history.repeats.compared(*is_held);
}

std::function<void()> follow(const Call& call, const Command& command, const Site& site, Index number) {
    const std::optional<HostSpan> span = host_side(call, command);
    if (span) per_process<Allowance>().add_moved(bytes_in(*span));
    if (span && command.type == CommandType::write) {
        follow_upload(*command.uses.front().memory(), footing_of(command.uses.front()), *span, number);
        return {};
    }
    if (command.launch) note_launch(*command.launch);
    const bool overwrites = command.type == CommandType::copy || command.type == CommandType::fill;
    for (const MemoryUse& use : command.uses) {
        if (use.reads || !overwrites) mark_used(use.object, use.writes);
    }
    for (const MemoryUse& use : command.uses) {
        if (!overwrites || !use.writes || !is_followed(use)) continue;
        const std::lock_guard lock(per_process<Tracker>().mutex);
        history_of(*use.memory()).overwrite(footing_of(use));
    }
    if (command.type == CommandType::unmap) mark_used(call.objects[1].get(), true);
    if (!span) return {};
    if (const LeftInTarget* earlier = call.find_state<LeftInTarget>())
        channel::event_log::append(Wasted{Wasted::Why::repeated, number, earlier->call});
    return follow_download({call.objects[1], footing_of(command.uses.front()), *span, &site, number},
                           command.is_blocking);
}

void follow_creation(const Call& call, Index number) {
    auto& memory = static_cast<Memory&>(*call.created);
    for (const HostSpan& span : host_spans_of(call)) follow_upload(memory, {memory.extent()}, span, number);
}

void lose_track() {
    History::mark_all_used();
}

void callback_began() {
    ++per_process<Tracker>().callbacks;
}

void give_up(const Object& memory) {
    History* history = memory.find_state<History>();
    if (history == nullptr) return;
    const std::lock_guard lock(per_process<Tracker>().mutex);
    history->end();
}

}  // namespace clarion::tools::profile::contents
