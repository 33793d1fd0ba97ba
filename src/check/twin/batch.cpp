#include "check/twin/batch.hpp"

#include <pthread.h>

#include <algorithm>
#include <list>

#include "check/report/journal.hpp"
#include "check/twin/dimensions.hpp"
#include "check/twin/faults.hpp"

namespace clarion::check {

namespace {

struct Backlog {
    std::mutex mutex;
    std::list<Batch> batches;
    /// Held while batches are out for examination, or a thread that has just waited could overlook its own.
    std::mutex collecting;
};

/// Never destroyed, since drivers are gone by then. A forked child starts afresh: the launches are not its.
Backlog& backlog() {
    static Backlog* current = [] {
        pthread_atfork(nullptr, nullptr, [] { current = new Backlog; });
        return new Backlog;
    }();
    return *current;
}

/// Negative for a failure, and positive until the command has ended.
cl_int state_of(const Owned<cl_event>& event) {
    cl_int state = CL_INVALID_EVENT;
    driver.clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return state;
}

/// A clean batch costs one read of four bytes. Throws Uncheckable.
void read_report(Batch& batch) {
    TwinContext& context = batch.program->context();
    const auto read = [&](std::size_t offset, std::size_t size, void* into) {
        require(driver.clEnqueueReadBuffer(context.own_queue(batch.device), batch.report.memory.get(),
                                           CL_TRUE, offset, size, into, 0, nullptr, nullptr),
                "clEnqueueReadBuffer");
    };
    std::uint32_t has_faults = 0;
    read(0, sizeof has_faults, &has_faults);
    if (has_faults == 0 && !batch.counts_writes) return context.give_back(std::move(batch.report));

    const auto head = std::make_unique<report::Head>();
    read(0, sizeof(report::Head), head.get());
    if (batch.counts_writes) record_partial_writes(batch.launches.front(), *head);
    if (has_faults == 0) return;
    std::vector<report::Tally> tallies(count_sites(*batch.launches.front().recipe) * report::fault_kinds);
    read(sizeof(report::Head), std::span(tallies).size_bytes(), tallies.data());
    record_faults(batch.launches, *head, tallies);
}

}  // namespace

void finish(Batch batch) {
    std::vector<cl_event> events(batch.events.size());
    std::ranges::transform(batch.events, events.begin(), &Owned<cl_event>::get);
    driver.clWaitForEvents(static_cast<cl_uint>(events.size()), events.data());
    std::string unread;
    try {
        read_report(batch);
    } catch (const Uncheckable& reason) {
        unread = reason.what();
    }
    for (const Owned<cl_event>& event : batch.events) {
        const cl_int state = state_of(event);
        const std::string reason =
            state < 0 ? fmt::format("it, or what it waited for, failed with status {}", state) : unread;
        reason.empty() ? journal::count_checked_launch()
                       : journal::count_unchecked_launch(batch.launches.front().kernel, reason);
        journal::count_open_launches(-1);
    }
}

void set_aside(Batch batch) {
    const std::lock_guard lock(backlog().mutex);
    backlog().batches.push_back(std::move(batch));
}

Batch take_back(const TwinKernel& kernel, cl_command_queue queue) {
    const std::lock_guard lock(backlog().mutex);
    std::list<Batch>& batches = backlog().batches;
    const auto found = std::ranges::find_if(batches, [&](const Batch& batch) {
        return batch.kernel == &kernel && batch.queue == queue && batch.may_wait;
    });
    if (found == batches.end()) return {};
    Batch batch = std::move(*found);
    batches.erase(found);
    return batch;
}

/// Whatever the program could know to have run is examined now, even if that means waiting for the rest.
void collect_finished_launches() {
    const std::lock_guard collecting(backlog().collecting);
    std::list<Batch> taken;
    if (const std::lock_guard lock(backlog().mutex); !backlog().batches.empty())
        taken.swap(backlog().batches);
    for (Batch& batch : taken) {
        const bool is_due =
            std::ranges::any_of(batch.events, [](const auto& event) { return state_of(event) <= 0; });
        is_due ? finish(std::move(batch)) : set_aside(std::move(batch));
    }
}

}  // namespace clarion::check
