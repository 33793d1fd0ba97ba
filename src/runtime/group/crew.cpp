// The host threads of one shared call.

#include "runtime/group/crew.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace clarion::detail::sharing {

namespace {

/// Unwinds a part of a job that is being stopped. The reason is kept elsewhere.
struct Stopped {};

std::size_t programs_made(const Context& context) {
    const SetupCounts counts = context.setup_counts();
    return counts.programs_compiled + counts.programs_loaded;
}

class Crew {
public:
    Crew(Division& division, std::span<const Context> contexts, const DeviceGroup::Work& work,
         const Progress& progress)
        : division_(division),
          contexts_(contexts),
          work_(work),
          progress_(progress),
          hands_(contexts.size()) {}

    Outcome run() {
        Lock lock(mutex_);
        guarded([&] { hand_out(); });
        while (!is_over()) {
            const auto mine = std::ranges::find_if(
                hands_, [](const Hand& hand) { return hand.next && !hand.thread.joinable(); });
            if (mine != hands_.end()) {
                do_part(static_cast<std::size_t>(mine - hands_.begin()), lock);
            } else if (!has_news_) {
                changed_.wait(lock);
            }
            if (!is_over()) report(lock);
        }
        lock.unlock();
        for (Hand& hand : hands_) {
            if (hand.thread.joinable()) hand.thread.join();
        }
        if (stop_) std::rethrow_exception(stop_);
        if (!division_.complete()) throw_for_all();

        Outcome outcome{now(), {}};
        for (const Fault& fault : faults_) {
            const Device& device = contexts_[fault.member].device();
            outcome.failures.push_back(
                {device, fmt::format("{} failed, and the other devices did its share: {}", device.label(),
                                     fault.message)});
        }
        return outcome;
    }

private:
    using Lock = std::unique_lock<std::mutex>;

    struct Hand {
        std::optional<Items> next;
        double count = 0;  // Of the part in hand.
        double share_done = 0;
        std::thread thread;
    };

    struct Fault {
        std::size_t member;
        std::exception_ptr error;
        std::string message;
        cl_int status;
        bool refusal;  // What a mistake of the caller's would cause.
    };

    [[nodiscard]] double now() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

    [[nodiscard]] bool is_over() const { return stop_ || !division_.busy(); }

    /// With the lock held. Nothing may leave run() while threads are working.
    template <class Step>
    void guarded(const Step& step) {
        try {
            step();
        } catch (...) {
            if (!stop_) stop_ = std::current_exception();
        }
    }

    void hand_out() {
        for (const auto& [member, items] : division_.assign(now())) {
            Hand& hand = hands_[member];
            hand.next = items;
            if (member == callers_member_ || hand.thread.joinable()) continue;
            try {
                hand.thread = std::thread(&Crew::serve, this, member);
            } catch (const std::system_error&) {
                // With no thread to be had, the caller does this part too.
            }
        }
    }

    void serve(std::size_t member) {
        Lock lock(mutex_);
        while (true) {
            changed_.wait(lock, [&] { return is_over() || hands_[member].next; });
            if (is_over()) return;
            do_part(member, lock);
        }
    }

    void do_part(std::size_t member, Lock& lock) {
        const Items items = *std::exchange(hands_[member].next, std::nullopt);
        hands_[member].count = static_cast<double>(items.count);
        const Context& context = contexts_[member];
        lock.unlock();
        const std::size_t programs_before = programs_made(context);
        const std::exception_ptr thrown =
            attempt(work_, context,
                    {items.first, items.count, member, [this, member](double done) { tell(member, done); }});
        lock.lock();
        hands_[member].share_done = 0;
        guarded([&] {
            if (thrown) {
                note_fault(member, thrown);
            } else {
                items_done_ += static_cast<double>(items.count);
                division_.finish(member, now(), programs_made(context) != programs_before);
            }
            if (!stop_) hand_out();
        });
        has_news_ = true;
        changed_.notify_all();
    }

    /// Throws again whatever is not an Error.
    void note_fault(std::size_t member, const std::exception_ptr& thrown) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            const bool refusal = dynamic_cast<const ArgumentError*>(&error) != nullptr ||
                                 dynamic_cast<const BuildError*>(&error) != nullptr;
            faults_.push_back({member, thrown, error.what(), error.status(), refusal});
            division_.fail(member);
        }
    }

    /// Part::progress.
    void tell(std::size_t member, double share_done) {
        Lock lock(mutex_);
        hands_[member].share_done = share_done > 0 ? std::min(share_done, 1.0) : 0;
        has_news_ = true;
        if (std::this_thread::get_id() == caller_) {
            report(lock);
        } else if (progress_) {
            changed_.notify_all();
        }
        if (stop_) throw Stopped{};
    }

    void report(Lock& lock) {
        has_news_ = false;
        if (!progress_ || stop_) return;
        double done = items_done_;
        for (const Hand& hand : hands_) done += hand.share_done * hand.count;
        reported_ = std::clamp(done / static_cast<double>(division_.workload().count), reported_, 1.0);
        lock.unlock();
        try {
            progress_(reported_);
            lock.lock();
        } catch (...) {
            lock.lock();
            if (!stop_) stop_ = std::current_exception();
            changed_.notify_all();
        }
    }

    [[noreturn]] void throw_for_all() {
        std::ranges::sort(faults_, {}, &Fault::member);
        if (faults_.size() == 1 || std::ranges::all_of(faults_, &Fault::refusal))
            std::rethrow_exception(faults_.front().error);
        std::string message = "every device failed:";
        for (const Fault& fault : faults_)
            message += fmt::format("\n{}: {}", contexts_[fault.member].device().label(), fault.message);
        throw Error(message, faults_.front().status);
    }

    Division& division_;
    std::span<const Context> contexts_;
    const DeviceGroup::Work& work_;
    const Progress& progress_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::thread::id caller_ = std::this_thread::get_id();
    std::size_t callers_member_ = std::ranges::find(division_.seats(), Role::working, &Member::role)->index;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Hand> hands_;
    std::vector<Fault> faults_;
    std::exception_ptr stop_;
    bool has_news_ = false;
    double items_done_ = 0;
    double reported_ = 0;
};

}  // namespace

std::exception_ptr attempt(const DeviceGroup::Work& work, const Context& context, const Part& part,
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

Outcome carry_out(Division& division, std::span<const Context> contexts, const DeviceGroup::Work& work,
                  const Progress& progress) {
    return Crew(division, contexts, work, progress).run();
}

}  // namespace clarion::detail::sharing
