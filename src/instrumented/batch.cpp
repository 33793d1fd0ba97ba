#include "instrumented/batch.hpp"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <ranges>
#include <thread>

namespace clarion::instrumented {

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

Record earliest_record(const ReportHead& head, const Tally& tally) {
    const auto order = [](const Record& record) {
        return std::tuple{record.launch, record.item[2], record.item[1], record.item[0]};
    };
    Record earliest = tally.first;
    for (const Record& spare :
         std::span(head.spares).first(std::min<std::size_t>(head.spares_taken, __CLARION_SPARE_RECORDS))) {
        if (spare.tally == earliest.tally && order(spare) < order(earliest)) earliest = spare;
    }
    return earliest;
}

std::map<std::size_t, Record> records_of(std::string_view macro, std::span<const FaultKind> kinds,
                                         const ReportHead& head, std::span<const Tally> tallies) {
    std::map<std::size_t, Record> records;
    for (std::size_t number = std::ranges::find(kinds, macro, &FaultKind::macro) - kinds.begin();
         number < tallies.size(); number += kinds.size()) {
        if (tallies[number].count_low != 0)
            records[number / kinds.size()] = earliest_record(head, tallies[number]);
    }
    return records;
}

void record_fault(Batch& batch, const ReportHead& head, std::span<const Tally> tallies, std::size_t number) {
    const Tally& tally = tallies[number];
    const std::uint64_t count = std::uint64_t{tally.count_high} << 32U | tally.count_low;
    if (count == 0) return;
    // What no check guards, such as inline assembly, can write over the report.
    const Record record = earliest_record(head, tally);
    Launch& launch = batch.launches[record.launch < batch.launches.size() ? record.launch : 0];
    const std::vector<FaultKind>& kinds = batch.program->plugins().faults;
    Fault fault(record, number / kinds.size(), launch, head, tally);
    fault.records_of = [&](std::string_view macro) { return records_of(macro, kinds, head, tallies); };
    std::optional<channel::Finding> finding = kinds[number % kinds.size()].describe(fault);
    if (!finding) return;

    finding->kernel = launch.kernel;
    finding->count = count;
    if (finding->cause.empty() && finding->other_line.number == 0) finding->cause = fault.opening;
    std::vector<channel::HostPlace> places{{"launched", launch.stack}};
    if (launch.enqueued) places = {{"recorded", launch.stack}, {"enqueued", *launch.enqueued}};
    if (fault.argument != nullptr && fault.argument->object &&
        fault.argument->object->created.addresses[0] != nullptr)
        places.push_back({"buffer created", fault.argument->object->created});
    channel::journal::record(
        *finding, places,
        fmt::format("{} {}", fault.object != nullptr ? fault.object->name : "", finding->other_line.number));
}

/// A clean batch costs one read of four bytes. Throws Uncheckable.
void read_report(Batch& batch) {
    for (const Launch& launch : batch.launches) {
        for (const auto& action : launch.when_ended) action(launch);
    }
    const Launch& first = batch.launches.front();
    const auto read = [&](std::size_t offset, std::size_t size, void* into) {
        first.context->read(first.device, batch.report.memory.get(), offset, size, into);
    };
    uint has_faults = 0;
    read(offsetof(ReportHead, has_faults), sizeof has_faults, &has_faults);
    if (has_faults == 0) return first.context->give_back(std::move(batch.report));

    const auto head = std::make_unique<ReportHead>();
    read(0, sizeof(ReportHead), head.get());
    const std::vector<OmissionKind>& omissions = batch.program->plugins().omissions;
    for (std::size_t bit = 0; bit < omissions.size(); ++bit) {
        if ((head->omissions >> bit & 1U) == 0) continue;
        // The report does not say which of the launches it was.
        for (Launch& launch : batch.launches) launch.omissions.push_back(omissions[bit].omission);
    }
    std::vector<Tally> tallies(batch.program->count_tallies(*first.recipe));
    if (!tallies.empty()) read(sizeof(ReportHead), std::span(tallies).size_bytes(), tallies.data());
    for (std::size_t number = 0; number < tallies.size(); ++number)
        record_fault(batch, *head, tallies, number);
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
        const Launch& launch = batch.launches[number];
        if (const cl_int state = state_of(batch.events[number]); state < 0) {
            channel::journal::count_unchecked_launch(
                launch.kernel, fmt::format("it, or what it waited for, failed with status {}", state));
        } else if (!unread.empty()) {
            channel::journal::count_unchecked_launch(launch.kernel, unread);
        } else if (!launch.omissions.empty()) {
            channel::journal::count_partly_checked_launch(launch.kernel, launch.omissions);
        } else {
            channel::journal::count_checked_launch();
        }
        channel::journal::count_open_launches(-1);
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

Batch take_back(const Kernel& kernel, cl_command_queue queue) {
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

}  // namespace clarion::instrumented
