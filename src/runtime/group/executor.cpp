// The host threads of one shared call.

#include "runtime/group/executor.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace clarion::detail::scheduling {

namespace {

/// Unwinds a part of a job that is being stopped. The reason is kept elsewhere.
struct Stopped {};

std::size_t programs_made(const Context& context) {
    const SetupCounts counts = context.setup_counts();
    return counts.programs_compiled + counts.programs_loaded;
}

class Executor {
public:
    Executor(Dispatcher& dispatcher, std::span<const Context> contexts, const DeviceGroup::Work& work,
             const ShareOptions& options)
        : dispatcher_(dispatcher),
          contexts_(contexts),
          work_(work),
          options_(options),
          workers_(contexts.size()) {}

    Outcome run() {
        Lock lock(mutex_);
        guarded([&] { dispatch(); });
        while (!is_over()) {
            const auto mine = std::ranges::find_if(
                workers_, [](const Worker& worker) { return worker.next && !worker.thread.joinable(); });
            if (mine != workers_.end()) {
                do_part(static_cast<std::size_t>(mine - workers_.begin()), lock);
            } else if (!progressed_) {
                changed_.wait(lock);
            }
            if (!is_over()) report(lock);
        }
        lock.unlock();
        for (Worker& worker : workers_) {
            if (worker.thread.joinable()) worker.thread.join();
        }
        if (stop_) std::rethrow_exception(stop_);
        if (!dispatcher_.complete()) throw_for_all();

        Outcome outcome{now(), {}};
        for (const Failure& failure : failures_) {
            const Device& device = contexts_[failure.member].device();
            outcome.failures.push_back(
                {device, fmt::format("{} failed, and the other devices did its share: {}", device.label(),
                                     failure.message)});
        }
        return outcome;
    }

private:
    using Lock = std::unique_lock<std::mutex>;

    struct Worker {
        std::optional<Items> next;
        double count = 0;  // Of the current part.
        double share_done = 0;
        std::thread thread;
    };

    struct Failure {
        std::size_t member;
        std::exception_ptr error;
        std::string message;
        cl_int status;
        bool refusal;  // What a mistake of the caller's would cause.
    };

    [[nodiscard]] double now() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

    [[nodiscard]] bool is_over() const { return stop_ || !dispatcher_.busy(); }

    /// With the lock held. Nothing may leave run() while threads are working.
    template <class Step>
    void guarded(const Step& step) {
        try {
            step();
        } catch (...) {
            if (!stop_) stop_ = std::current_exception();
        }
    }

    void dispatch() {
        for (const auto& [member, items] : dispatcher_.assign(now())) {
            Worker& worker = workers_[member];
            worker.next = items;
            if (member == callers_member_ || worker.thread.joinable()) continue;
            try {
                worker.thread = std::thread(&Executor::serve, this, member);
            } catch (const std::system_error&) {
                // With no thread to be had, the caller does this part too.
            }
        }
    }

    void serve(std::size_t member) {
        Lock lock(mutex_);
        while (true) {
            changed_.wait(lock, [&] { return is_over() || workers_[member].next; });
            if (is_over()) return;
            do_part(member, lock);
        }
    }

    void do_part(std::size_t member, Lock& lock) {
        const Items items = *std::exchange(workers_[member].next, std::nullopt);
        workers_[member].count = static_cast<double>(items.count);
        const Context& context = contexts_[member];
        lock.unlock();
        const std::size_t programs_before = programs_made(context);
        const std::exception_ptr thrown = run_part(
            work_, context,
            {items.first, items.count, member, [this, member](double done) { note_progress(member, done); }},
            options_.work_waits);
        lock.lock();
        workers_[member].share_done = 0;
        guarded([&] {
            if (thrown) {
                note_failure(member, thrown);
            } else {
                items_done_ += static_cast<double>(items.count);
                dispatcher_.finish(member, now(), programs_made(context) != programs_before);
            }
            if (!stop_) dispatch();
        });
        progressed_ = true;
        changed_.notify_all();
    }

    /// Throws again whatever is not an Error.
    void note_failure(std::size_t member, const std::exception_ptr& thrown) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            const bool refusal = dynamic_cast<const ArgumentError*>(&error) != nullptr ||
                                 dynamic_cast<const BuildError*>(&error) != nullptr;
            failures_.push_back({member, thrown, error.what(), error.status(), refusal});
            dispatcher_.fail(member);
        }
    }

    /// Part::progress.
    void note_progress(std::size_t member, double share_done) {
        Lock lock(mutex_);
        workers_[member].share_done = share_done > 0 ? std::min(share_done, 1.0) : 0;
        progressed_ = true;
        if (std::this_thread::get_id() == caller_) {
            report(lock);
        } else if (options_.progress) {
            changed_.notify_all();
        }
        if (stop_) throw Stopped{};
    }

    void report(Lock& lock) {
        progressed_ = false;
        if (!options_.progress || stop_) return;
        double done = items_done_;
        for (const Worker& worker : workers_) done += worker.share_done * worker.count;
        reported_ = std::clamp(done / static_cast<double>(dispatcher_.workload().count), reported_, 1.0);
        lock.unlock();
        try {
            options_.progress(reported_);
            lock.lock();
        } catch (...) {
            lock.lock();
            if (!stop_) stop_ = std::current_exception();
            changed_.notify_all();
        }
    }

    [[noreturn]] void throw_for_all() {
        std::ranges::sort(failures_, {}, &Failure::member);
        if (failures_.size() == 1 || std::ranges::all_of(failures_, &Failure::refusal))
            std::rethrow_exception(failures_.front().error);
        std::string message = "every device failed:";
        for (const Failure& failure : failures_)
            message += fmt::format("\n{}: {}", contexts_[failure.member].device().label(), failure.message);
        throw Error(message, failures_.front().status);
    }

    Dispatcher& dispatcher_;
    std::span<const Context> contexts_;
    const DeviceGroup::Work& work_;
    const ShareOptions& options_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::thread::id caller_ = std::this_thread::get_id();
    std::size_t callers_member_ =
        std::ranges::find(dispatcher_.members(), Role::active, &Member::role)->index;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Worker> workers_;
    std::vector<Failure> failures_;
    std::exception_ptr stop_;
    bool progressed_ = false;
    double items_done_ = 0;
    double reported_ = 0;
};

}  // namespace

std::exception_ptr run_part(const DeviceGroup::Work& work, const Context& context, const Part& part,
                            bool work_waits) {
    try {
        work(context, part);
        if (!work_waits) context.finish();
        return nullptr;
    } catch (...) {
        // What it has queued must not write once another device has taken over.
        clFinish(context.queue_handle());
        return std::current_exception();
    }
}

Outcome execute(Dispatcher& dispatcher, std::span<const Context> contexts, const DeviceGroup::Work& work,
                const ShareOptions& options) {
    return Executor(dispatcher, contexts, work, options).run();
}

}  // namespace clarion::detail::scheduling
