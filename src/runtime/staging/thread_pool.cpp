#include "runtime/staging/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "base/system/threads.hpp"

namespace clarion::detail {

/// Tasks are claimed without a lock: with 16 threads after it, one took as long as a small task.
struct TaskBatch::State {
    const Task& task;  // Valid while one is unfinished.
    std::size_t count;
    std::atomic<std::size_t> claimed = 0;  // It may pass `count`.
    std::atomic<std::size_t> unfinished = count;

    std::mutex mutex;
    std::condition_variable ended;
    std::exception_ptr failure;

    State(const Task& own, std::size_t tasks) : task(own), count(tasks) {}

    [[nodiscard]] bool has_unclaimed() const { return claimed < count; }

    bool run_one() {
        const std::size_t index = has_unclaimed() ? claimed++ : count;
        if (index >= count) return false;
        try {
            task(index);
        } catch (...) {
            skip_rest();
            const std::scoped_lock lock(mutex);
            if (!failure) failure = std::current_exception();
        }
        finish(1);
        return true;
    }

    void skip_rest() {
        if (const std::size_t begun = claimed.exchange(count); begun < count) finish(count - begun);
    }

    void finish(std::size_t tasks) {
        if (unfinished.fetch_sub(tasks) != tasks) return;
        const std::scoped_lock lock(mutex);
        ended.notify_all();
    }

    void await_end() {
        const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
        while (unfinished != 0 && std::chrono::steady_clock::now() < patience) std::this_thread::yield();
        std::unique_lock lock(mutex);
        ended.wait(lock, [&] { return unfinished == 0; });
    }
};

namespace {

/// Never destroyed, and its threads never end. They run code only for a caller that is waiting, so none is in
/// a driver when the process exits.
class ThreadPool {
public:
    static ThreadPool& instance() {
        static std::atomic<ThreadPool*> current = nullptr;
        // A forked child has none of the threads, and the mutex may be held.
        [[maybe_unused]] static const bool registered = [] {
            base::call_after_fork([] { current = nullptr; });
            return true;
        }();
        ThreadPool* pool = current;
        if (pool != nullptr) return *pool;
        auto made = std::make_unique<ThreadPool>();
        return current.compare_exchange_strong(pool, made.get()) ? *made.release() : *pool;
    }

    void post(std::shared_ptr<TaskBatch::State> batch, std::chrono::microseconds stay_awake) {
        const std::size_t tasks = batch->count;
        auto link = std::make_shared<Link>();
        std::unique_lock lock(mutex_);
        while (oldest_->is_filled && !oldest_->batch->has_unclaimed()) advance(oldest_);
        awake_until_ = std::max(awake_until_.load(), Clock::now() + stay_awake);
        Link& last = *std::exchange(newest_, link.get());
        last.batch = std::move(batch);
        last.next = std::move(link);
        last.is_filled = true;

        const std::size_t woken = std::min(asleep_, tasks);
        const bool wakes_all = 2 * tasks >= asleep_;  // That is one system call.
        start_threads(std::min(threads_ + tasks - woken, host_threads() - 1));
        lock.unlock();
        if (wakes_all) return posted_.notify_all();
        for (std::size_t n = 0; n < woken; ++n) posted_.notify_one();
    }

private:
    using Clock = std::chrono::steady_clock;

    /// Of a list that each thread walks by itself. The newest is empty.
    struct Link {
        std::shared_ptr<TaskBatch::State> batch;
        std::shared_ptr<Link> next;
        std::atomic<bool> is_filled = false;  // Then the others are set, and no longer change.
    };

    /// By way of a copy, since the link may end here.
    static void advance(std::shared_ptr<Link>& link) { link = std::shared_ptr(link->next); }

    void start_threads(std::size_t count) {
        try {
            for (; threads_ < count; ++threads_) std::thread(&ThreadPool::serve, this).detach();
        } catch (const std::exception&) {
            // With no thread to be had, each batch's owner does more.
        }
    }

    [[noreturn]] void serve() {
        std::unique_lock lock(mutex_);
        while (true) {
            std::shared_ptr<Link> link = oldest_;
            do {
                lock.unlock();
                work_from(link);
                lock.lock();
            } while (link->is_filled);
            link.reset();  // It would keep every later one.
            ++asleep_;
            posted_.wait(lock);
            --asleep_;
        }
    }

    /// Until there is no task, and no reason to stay awake for one.
    void work_from(std::shared_ptr<Link>& link) const {
        while (link->is_filled || Clock::now() < awake_until_.load()) {
            if (!link->is_filled) {
                std::this_thread::yield();
            } else if (!link->batch->run_one()) {
                advance(link);
            }
        }
    }

    std::mutex mutex_;  // For all below, though the atomic is also read without it.
    std::condition_variable posted_;
    std::shared_ptr<Link> oldest_ = std::make_shared<Link>();  // No earlier one has a task to claim.
    Link* newest_ = oldest_.get();
    std::atomic<Clock::time_point> awake_until_{Clock::time_point{}};
    std::size_t threads_ = 0;
    std::size_t asleep_ = 0;
};

}  // namespace

TaskBatch::TaskBatch(std::size_t count, Task task, std::chrono::microseconds stay_awake)
    : task_(std::move(task)), state_(count != 0 ? std::make_shared<State>(task_, count) : nullptr) {
    if (state_) ThreadPool::instance().post(state_, stay_awake);
}

TaskBatch::~TaskBatch() {
    if (!state_) return;
    if (state_->unfinished != 0) {
        state_->skip_rest();
        state_->await_end();
    }
    state_->failure = nullptr;  // It may hold what a pool's thread must not drop, such as a Python object.
}

bool TaskBatch::help() {
    return state_ && state_->run_one();
}

bool TaskBatch::is_done() const {
    if (!state_) return true;
    if (state_->unfinished != 0) return false;
    if (state_->failure) std::rethrow_exception(state_->failure);
    return true;
}

void TaskBatch::wait() {
    if (!state_) return;
    while (state_->run_one()) {
    }
    state_->await_end();
    if (state_->failure) std::rethrow_exception(state_->failure);
}

std::size_t host_threads() {
    static const std::size_t count = std::clamp<std::size_t>(base::usable_cores(), 1, 16);
    return count;
}

void for_each_task(std::size_t count, const std::function<void(std::size_t)>& task) {
    if (count == 1) {
        task(0);
    } else {
        TaskBatch(count, [&](std::size_t index) { task(index); }).wait();
    }
}

}  // namespace clarion::detail
