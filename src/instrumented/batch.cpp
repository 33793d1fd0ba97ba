#include "instrumented/batch.hpp"

#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <ranges>
#include <thread>
#include <utility>

#include "instrumented/report_reader.hpp"

namespace clarion::instrumented {

namespace {

using Batches = std::vector<std::unique_ptr<Batch>>;

struct Backlog {
    std::mutex mutex;
    Batches batches;
    /// Held while batches are out for examination, or a thread that has just waited could overlook its own.
    std::mutex collecting;
    bool has_watcher = false;  ///< Guarded by `mutex`.
    bool is_exiting = false;   ///< Guarded by `collecting`. The driver may be gone at any moment.
};

/// Never destroyed, since drivers are gone by then. A forked child starts afresh: the launches are not its.
Backlog& backlog() {
    static Backlog* current = [] {
        pthread_atfork(nullptr, nullptr, [] { current = new Backlog; });
        return new Backlog;
    }();
    return *current;
}

/// Whether all have ended, as the last of an in-order queue tells. That spares the driver a call for each.
bool last_speaks_for_all(const Batch& batch) {
    return batch.launches.back().is_in_order && batch.endings.back()->state() == CL_COMPLETE;
}

bool have_all_ended(const Batch& batch) {
    return last_speaks_for_all(batch) ||
           std::ranges::all_of(batch.endings | std::views::reverse, &Ending::has_ended);
}

std::ptrdiff_t count_overdue() {
    const std::lock_guard lock(backlog().mutex);
    return std::ranges::count_if(backlog().batches, &Batch::is_overdue);
}

template <class IsDue>
void collect(IsDue is_due) {
    const std::lock_guard collecting(backlog().collecting);
    Batches taken;
    if (const std::lock_guard lock(backlog().mutex); !backlog().batches.empty())
        taken.swap(backlog().batches);
    for (auto& batch : taken)
        is_due(*batch) ? finish(*std::exchange(batch, nullptr)) : set_aside(std::move(batch));
}

/// False once the process is exiting.
bool look_at_backlog(bool is_last_look) {
    const std::lock_guard collecting(backlog().collecting);
    if (backlog().is_exiting) return false;
    backlog().is_exiting = is_last_look;
    Batches taken;
    if (const std::lock_guard lock(backlog().mutex); !backlog().batches.empty())
        taken.swap(backlog().batches);
    for (const auto& batch : taken) batch->progress.look_at(*batch);
    const std::lock_guard lock(backlog().mutex);
    backlog().batches.insert(backlog().batches.begin(), std::move_iterator(taken.begin()),
                             std::move_iterator(taken.end()));
    return true;
}

/// The program's own threads may be stuck in a wait. This one ends when it has nothing to watch.
void watch_backlog() {
    for (;;) {
        std::this_thread::sleep_for(Progress::interval);
        if (!look_at_backlog(false)) return;
        const std::lock_guard lock(backlog().mutex);
        backlog().has_watcher = !backlog().batches.empty();
        if (!backlog().has_watcher) return;
    }
}

/// It must take none of the program's signals. Without it, only what a launch has found so far is lost.
void start_watcher() {
    sigset_t all{};
    sigset_t usual{};
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    try {
        std::thread(watch_backlog).detach();
    } catch (const std::system_error&) {
    }
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
}

/// Launches that have ended may yet lack their marker, which takes a moment.
void await_markers() {
    std::vector<std::shared_ptr<Ending>> awaited;
    collect([&](const Batch& batch) {
        if (batch.endings.back()->is_shared()) awaited.push_back(batch.endings.back());
        return false;
    });
    const auto deadline = std::chrono::steady_clock::now() + Progress::interval;
    for (const auto& ending : awaited) ending->hasten();
    while (!std::ranges::all_of(awaited, &Ending::has_ended) && std::chrono::steady_clock::now() < deadline)
        std::this_thread::yield();
}

void collect_at_exit() {
    await_markers();
    collect_finished_launches();
    look_at_backlog(true);
}

}  // namespace

void finish(Batch& batch) {
    for (const auto& ending :
         std::span(batch.endings).last(last_speaks_for_all(batch) ? 1 : batch.endings.size()))
        ending->wait();
    std::string unread;
    try {
        read_report(batch);
    } catch (const Uncheckable& reason) {
        unread = reason.what();
    }
    for (std::size_t number = 0; number < batch.launches.size(); ++number) {
        const Launch& launch = batch.launches[number];
        const Ending& ending = *batch.endings[number];
        if (const cl_int state = ending.state(); state < 0) {
            const char* other = ending.is_shared() ? "a launch near it in its queue" : "what it waited for";
            channel::journal::count_unchecked_launch(
                launch.kernel, fmt::format("it, or {}, failed with status {}", other, state));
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
void finish_unless_slow(std::unique_ptr<Batch> owned, std::chrono::seconds patience) {
    Batch& batch = *owned;
    using Clock = std::chrono::steady_clock;
    const std::ptrdiff_t overdue = count_overdue();
    patience *= 1 << std::min<std::ptrdiff_t>(overdue, 16);
    if (batch.kernel->launches == 1) batch.progress.expect_compilation(batch);
    driver.clFlush(batch.queue);
    Clock::duration next_look = Progress::interval;
    batch.kernel->was_slow = false;
    for (const Clock::time_point start = Clock::now(); !have_all_ended(batch);) {
        const Clock::duration waited = Clock::now() - start;
        // A series should not outlast the time between two looks.
        batch.kernel->was_slow = waited * Series::max_launches > Progress::interval;
        if (waited > patience) {
            batch.is_overdue = batch.is_closed = true;
            return set_aside(std::move(owned));
        }
        if (waited > next_look) {
            batch.progress.look_at(batch);
            next_look = waited + Progress::interval;
        }
        // A short sleep takes far longer than it was asked to.
        waited < std::chrono::microseconds(500)
            ? std::this_thread::yield()
            : std::this_thread::sleep_for(std::min<Clock::duration>(waited / 32, Progress::interval));
    }
    if (overdue > 0) collect_finished_launches();
    finish(batch);
}

void set_aside(std::unique_ptr<Batch> batch) {
    // Registered after the driver's own handlers, so it runs before them.
    [[maybe_unused]] static const int watches_exit = std::atexit(collect_at_exit);
    const std::lock_guard lock(backlog().mutex);
    backlog().batches.push_back(std::move(batch));
    if (!std::exchange(backlog().has_watcher, true)) start_watcher();
}

std::unique_ptr<Batch> take_back(const Kernel& kernel, cl_command_queue queue) {
    const std::lock_guard lock(backlog().mutex);
    Batches& batches = backlog().batches;
    const auto found = std::ranges::find_if(batches, [&](const auto& batch) {
        return batch->kernel == &kernel && batch->queue == queue && !batch->is_closed;
    });
    if (found == batches.end()) return {};
    std::unique_ptr<Batch> batch = std::move(*found);
    batches.erase(found);
    return batch;
}

void collect_finished_launches() {
    collect([](Batch& batch) {
        if (have_all_ended(batch)) return true;
        // A program that always keeps a launch in flight would otherwise never be examined.
        batch.is_closed |= batch.endings.front()->has_ended();
        return false;
    });
}

void await_launches(cl_command_queue queue) {
    // The batches stay in the backlog during the wait, to be watched.
    std::vector<std::shared_ptr<Ending>> awaited;
    collect([&](const Batch& batch) {
        if (batch.queue == queue) awaited.push_back(batch.endings.back());
        return false;
    });
    for (const auto& ending : awaited) ending->wait();
    collect([queue](const Batch& batch) { return batch.queue == queue; });
}

}  // namespace clarion::instrumented
