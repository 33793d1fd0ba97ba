#include "runtime/memory/access_log.hpp"

#include <algorithm>

#include "runtime/polled_wait.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

namespace {

/// Each command reads the whole log.
constexpr std::size_t longest_log = 256;

std::atomic<Ticket> entries_noted = 0;

}  // namespace

bool AccessLog::is_kept() const noexcept {
    return memory_ == Of::host_memory || Queue::any_is_further();
}

const cl::Event& AccessLog::flushed_event(const Queue& asker, Entry& entry) {
    cl_int status = entry.event() == nullptr
                        ? entry.queue->handle.enqueueMarkerWithWaitList(nullptr, &entry.event)
                        : CL_SUCCESS;
    if (status != CL_SUCCESS) asker.fail(status, "clEnqueueMarkerWithWaitList", "another queue");
    status = entry.queue->handle.flush();
    if (status != CL_SUCCESS) asker.fail(status, "clFlush", "another queue");
    return entry.event;
}

void AccessLog::order(const Queue& queue, const Use& use) {
    const std::scoped_lock lock(mutex_);
    for (Entry& entry : entries_) {
        if (entry.queue == queue.logged() || entry.queue->has_ended || !use.overlaps(entry.use) ||
            !(use.writes || entry.use.writes) || std::ranges::count(entry.followers, queue.logged()) != 0)
            continue;
        queue.queue_behind(flushed_event(queue, entry)());
        std::erase_if(entry.followers, [](const QueuePointer& one) { return one->has_ended.load(); });
        entry.followers.push_back(queue.logged());
    }
}

void AccessLog::note(const Queue& queue, const Use& use, Ticket ticket, cl_event event) {
    const std::scoped_lock lock(mutex_);
    // This command stands for those that it follows. What another thread logged meanwhile may come after it.
    std::erase_if(entries_, [&](const Entry& entry) {
        if (entry.queue->has_ended) return true;
        return entry.noted <= ticket && use.covers(entry.use) &&
               (use.writes || (!entry.use.writes && entry.queue == queue.logged()));
    });
    if (entries_.size() >= longest_log) shorten();
    entries_.push_back({use, ++entries_noted, queue.logged(), cl::Event(event, true)});
}

void AccessLog::shorten() {
    std::erase_if(entries_,
                  [](const Entry& entry) { return entry.event() != nullptr && is_over(entry.event()); });
    if (entries_.size() < longest_log / 2) return;
    // One entry for each queue, over all its bytes, orders too much but never too little.
    std::vector<Entry> merged;
    for (const Entry& entry : entries_) {
        const auto same = std::ranges::find(merged, entry.queue, &Entry::queue);
        if (same == merged.end()) {
            merged.push_back(entry);
            continue;
        }
        const Use both{this, std::min(same->use.begin, entry.use.begin),
                       std::max(same->use.end, entry.use.end), same->use.writes || entry.use.writes};
        *same = {both, entry.noted, entry.queue, {}};
    }
    entries_ = std::move(merged);
}

std::vector<cl::Event> AccessLog::events(const Queue& asker, const Use& use) {
    const std::scoped_lock lock(mutex_);
    std::vector<cl::Event> found;
    for (Entry& entry : entries_) {
        if (use.overlaps(entry.use)) found.push_back(flushed_event(asker, entry));
    }
    return found;
}

void AccessLog::finish() noexcept {
    const std::scoped_lock lock(mutex_);
    for (const Entry& entry : entries_) {
        if (entry.event() == nullptr || entry.event.wait() != CL_SUCCESS) entry.queue->handle.finish();
    }
}

Ticket order(const Queue& queue, std::span<const Use> uses) {
    const Ticket ticket = entries_noted;
    for (const Use& use : uses) {
        if (use.log->is_kept()) use.log->order(queue, use);
    }
    return ticket;
}

void note(const Queue& queue, std::span<const Use> uses, Ticket ticket, cl_event event) {
    for (const Use& use : uses) {
        if (use.log->is_kept()) use.log->note(queue, use, ticket, event);
    }
}

}  // namespace clarion::detail
