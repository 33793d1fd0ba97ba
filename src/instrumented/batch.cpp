#include "instrumented/batch.hpp"

#include <pthread.h>

#include <algorithm>
#include <list>
#include <ranges>
#include <thread>

#include "channel/journal.hpp"
#include "instrumented/dimensions.hpp"
#include "instrumented/faults.hpp"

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

bool has_ended(const Owned<cl_event>& event) {
    return state_of(event) <= CL_COMPLETE;
}

bool have_all_ended(const Batch& batch) {
    return std::ranges::all_of(batch.events | std::views::reverse, has_ended);
}

std::ptrdiff_t count_overdue() {
    const std::lock_guard lock(backlog().mutex);
    return std::ranges::count_if(backlog().batches, &Batch::is_overdue);
}

/// A clean batch costs one read of four bytes. Throws Uncheckable.
void read_report(Batch& batch) {
    TwinContext& context = batch.program->context();
    const auto read = [&](std::size_t offset, std::size_t size, void* into) {
        require(driver.clEnqueueReadBuffer(context.own_queue(batch.device), batch.report.memory.get(),
                                           CL_TRUE, offset, size, into, 0, nullptr, nullptr),
                "clEnqueueReadBuffer");
    };
    if (batch.shadow.buffer.memory) context.give_back_shadow(std::move(batch.shadow.buffer));
    std::uint32_t has_faults = 0;
    read(0, sizeof has_faults, &has_faults);
    if (has_faults == 0 && !batch.counts_writes) return context.give_back(std::move(batch.report));

    const auto head = std::make_unique<report::Head>();
    read(0, sizeof(report::Head), head.get());
    if (batch.counts_writes) record_partial_writes(batch.launches.front(), *head);
    if (has_faults == 0) return;
    add_reported_omissions(batch.launches.front(), head->omissions);
    if ((head->omissions & report::lacked_bounds) != 0) {
        // The report does not say which of them it was.
        for (Launched& launch : batch.launches)
            launch.omissions.push_back(
                {"some accesses",
                 "a pointer of unknown origin led outside the arguments, where bounds are not known"});
    }
    std::vector<report::Tally> tallies(count_sites(*batch.launches.front().recipe) * report::fault_kinds);
    read(sizeof(report::Head), std::span(tallies).size_bytes(), tallies.data());
    record_faults(batch.launches, *head, tallies);
}

template <class IsDue>
void collect(IsDue is_due) {
    const std::lock_guard collecting(backlog().collecting);
    std::list<Batch> taken;
    if (const std::lock_guard lock(backlog().mutex); !backlog().batches.empty())
        taken.swap(backlog().batches);
    for (Batch& batch : taken) is_due(batch) ? finish(std::move(batch)) : set_aside(std::move(batch));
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
    for (std::size_t number = 0; number < batch.launches.size(); ++number) {
        const Launched& launch = batch.launches[number];
        if (const cl_int state = state_of(batch.events[number]); state < 0) {
            journal::count_unchecked_launch(
                launch.kernel, fmt::format("it, or what it waited for, failed with status {}", state));
        } else if (!unread.empty()) {
            journal::count_unchecked_launch(launch.kernel, unread);
        } else if (!launch.omissions.empty()) {
            journal::count_partly_checked_launch(launch.kernel, launch.omissions);
        } else {
            journal::count_checked_launch();
        }
        journal::count_open_launches(-1);
    }
}

/// OpenCL has no wait with a time limit.
void finish_unless_slow(Batch batch, std::chrono::seconds patience) {
    using Clock = std::chrono::steady_clock;
    const std::ptrdiff_t overdue = count_overdue();
    patience *= 1 << std::min<std::ptrdiff_t>(overdue, 16);
    driver.clFlush(batch.queue);
    for (const Clock::time_point start = Clock::now(); !have_all_ended(batch);) {
        const Clock::duration waited = Clock::now() - start;
        if (waited > patience) {
            batch.is_overdue = batch.is_closed = true;
            return set_aside(std::move(batch));
        }
        // A short sleep takes far longer than it was asked to.
        waited < std::chrono::microseconds(500) ? std::this_thread::yield()
                                                : std::this_thread::sleep_for(waited / 32);
    }
    if (overdue > 0) collect_finished_launches();
    finish(std::move(batch));
}

void set_aside(Batch batch) {
    // Registered after the driver's own handlers, so it runs before them.
    [[maybe_unused]] static const int watches_exit = std::atexit(collect_finished_launches);
    const std::lock_guard lock(backlog().mutex);
    backlog().batches.push_back(std::move(batch));
}

Batch take_back(const TwinKernel& kernel, cl_command_queue queue) {
    const std::lock_guard lock(backlog().mutex);
    std::list<Batch>& batches = backlog().batches;
    const auto found = std::ranges::find_if(batches, [&](const Batch& batch) {
        return batch.kernel == &kernel && batch.queue == queue && !batch.is_closed;
    });
    if (found == batches.end()) return {};
    Batch batch = std::move(*found);
    batches.erase(found);
    return batch;
}

void collect_finished_launches() {
    collect([](Batch& batch) {
        if (have_all_ended(batch)) return true;
        // A program that always keeps a launch in flight would otherwise never be examined.
        batch.is_closed |= has_ended(batch.events.front());
        return false;
    });
}

void await_launches(cl_command_queue queue) {
    collect([queue](const Batch& batch) { return batch.queue == queue; });
}

}  // namespace clarion::check
