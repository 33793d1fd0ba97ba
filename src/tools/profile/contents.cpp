#include "tools/profile/contents.hpp"

#include <mutex>

#include "channel/event_log.hpp"
#include "intercept/per_process.hpp"
#include "tools/profile/digest.hpp"
#include "tools/profile/history.hpp"
#include "tools/profile/overhead.hpp"
#include "tools/profile/read_back.hpp"
#include "tools/profile/sightings.hpp"
#include "tools/profile/unfinished.hpp"

namespace clarion::tools::profile::contents {

using namespace intercept;
using channel::profile::Wasted;

namespace {

/// Flags and counts. A kernel may set one seldom enough to pass every comparison, and the host may poll one.
constexpr std::size_t largest_flags = 4096;

struct Histories {
    std::mutex mutex;  ///< Guards each History.
};

History& history_of(Memory& memory) {
    return memory.storage().state<History>();
}

/// The host can read such memory with no command.
bool is_followed(const MemoryUse& use) {
    return use.memory() != nullptr && (use.memory()->storage().flags & CL_MEM_USE_HOST_PTR) == 0;
}

bool is_suspect(const History& history, const Region* earlier, const Transfer& upload, const Sample& sample) {
    return earlier != nullptr && earlier->sample == sample.hash &&
           (!sample.is_uniform || bytes_in(upload.span) > largest_flags ||
            !history.may_have_changed(*earlier));
}

/// Whether the sample tells all that a comparison could.
bool is_proof(const History& history, const Region& earlier, const Sample& sample) {
    return sample.is_whole && !history.may_have_changed(earlier);
}

void follow_upload(const Transfer& upload) {
    const Overhead overhead;
    const std::optional<Index> download = unfinished::under(upload);
    const std::optional<Sample> sample = download ? std::nullopt : sample_of(upload.span);
    std::optional<Wasted> wasted = sample ? sightings::add_upload(upload, *sample) : std::nullopt;
    if (download.value_or(none) != none) wasted = Wasted{Wasted::Why::round_trip, upload.call, *download};

    const std::lock_guard lock(per_process<Histories>().mutex);
    History& history = history_of(*upload.memory);
    const Region* earlier = history.region_at(upload.footing);
    if (!wasted && sample && is_suspect(history, earlier, upload, *sample)) {
        const Wasted repeat{Wasted::Why::repeated, upload.call, earlier->call};
        wasted = is_proof(history, *earlier, *sample) ? repeat : history.repeats.add(repeat);
    }
    if (wasted) channel::event_log::append(*wasted);
    if (!wasted || wasted->why != Wasted::Why::repeated || wasted->is_retraction)
        history.add({upload.footing, sample ? std::optional(sample->hash) : std::nullopt, upload.call, true});
}

void sample_download(const Transfer& download, Validity validity) {
    const Overhead overhead;
    const std::optional<Sample> sample = sample_of(download.span, validity);
    if (!sample) return;
    sightings::add_download(download, *sample, validity);
    const std::lock_guard lock(per_process<Histories>().mutex);
    Region* region = history_of(*download.memory).region_at(download.footing);
    if (region != nullptr && region->call == download.call) region->sample = sample->hash;
}

backlog::AtEnd follow_download(const Transfer& download, bool is_blocking) {
    {
        const std::lock_guard lock(per_process<Histories>().mutex);
        History& history = history_of(*download.memory);
        const Region* earlier = history.region_at(download.footing);
        if (earlier != nullptr && !history.may_have_changed(*earlier) &&
            bytes_in(download.span) > largest_flags)
            channel::event_log::append(Wasted{Wasted::Why::repeated, download.call, earlier->call});
        history.add({download.footing, std::nullopt, download.call});
    }
    if (is_blocking) {
        sample_download(download, Validity::sure);
        return {};
    }
    unfinished::add(download);
    return [download](bool was_awaited) {
        if (unfinished::remove(download) && was_awaited) sample_download(download, Validity::doubtful);
    };
}

void mark_used(Object* object, bool is_written) {
    auto* memory = dynamic_cast<Memory*>(object);
    if (memory != nullptr) history_of(*memory).mark_used(is_written);
}

}  // namespace

std::optional<Transfer> transfer_of(const Call& call, const Command& command) {
    const bool is_one = command.type == CommandType::read || command.type == CommandType::write;
    if (!is_one || command.uses.empty() || !is_followed(command.uses.front())) return std::nullopt;
    const std::vector<HostSpan> spans = host_spans_of(call);
    if (spans.empty()) return std::nullopt;
    return Transfer{std::static_pointer_cast<Memory>(call.objects[1]), footing_of(command.uses.front()),
                    spans.front()};
}

void inspect_target(const Call& call, const Command& command, const Transfer& upload) {
    std::unique_lock lock(per_process<Histories>().mutex);
    History& history = history_of(*upload.memory);
    // Only a size that the driver has taken before is safe to read by.
    const Region* earlier = history.region_at(upload.footing);
    if (earlier == nullptr || !history.repeats.wants_comparison() || unfinished::under(upload)) return;
    const Overhead overhead;
    const Sample sample = sample_of(upload.span).value_or(Sample{});
    if (!is_suspect(history, earlier, upload, sample) || is_proof(history, *earlier, sample) ||
        !per_process<Allowance>().take(bytes_in(upload.span), true))
        return;
    lock.unlock();
    const std::optional<bool> is_held = target_holds(call, command, upload.span);
    lock.lock();
    if (is_held) history.repeats.compared(*is_held);
}

backlog::AtEnd follow(const Call& call, const Command& command, std::optional<Transfer> transfer,
                      const Site& site, Index number) {
    if (transfer) {
        transfer->site = &site;
        transfer->call = number;
        per_process<Allowance>().add_moved(bytes_in(transfer->span));
        if (command.type == CommandType::write) {
            follow_upload(*transfer);
            return {};
        }
        mark_used(transfer->memory.get(), false);
        return follow_download(*transfer, command.is_blocking);
    }
    note_work(command);
    const bool overwrites = command.type == CommandType::copy || command.type == CommandType::fill;
    for (const MemoryUse& use : command.uses) {
        if (use.reads || !overwrites) mark_used(use.object, use.writes);
    }
    for (const MemoryUse& use : command.uses) {
        if (!overwrites || !use.writes || !is_followed(use)) continue;
        const std::lock_guard lock(per_process<Histories>().mutex);
        history_of(*use.memory()).overwrite(footing_of(use));
    }
    if (command.type == CommandType::unmap) mark_used(call.objects[1].get(), true);
    return {};
}

void follow_creation(const Call& call, const Site& site, Index number) {
    const auto memory = std::static_pointer_cast<Memory>(call.created);
    for (const HostSpan& span : host_spans_of(call)) {
        per_process<Allowance>().add_moved(bytes_in(span));
        follow_upload({memory, {memory->extent()}, span, &site, number});
    }
}

void give_up(const Object& memory) {
    History* history = memory.find_state<History>();
    if (history == nullptr) return;
    const std::lock_guard lock(per_process<Histories>().mutex);
    history->end();
}

}  // namespace clarion::tools::profile::contents
