#include "runtime/staging/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>

#include "runtime/staging/tuned.hpp"

namespace clarion::detail {

/// Never destroyed, and its threads never end. They run code only for a caller that is waiting, so none is in
/// a driver when the process exits.
class ThreadPool {
public:
    using Clock = std::chrono::steady_clock;

    static ThreadPool& instance() {
        static std::atomic<ThreadPool*> current = nullptr;
        // A forked child has none of the threads, and the mutex may be held.
        [[maybe_unused]] static const int watching =
            pthread_atfork(nullptr, nullptr, [] { current = nullptr; });
        ThreadPool* pool = current;
        if (pool != nullptr) return *pool;
        auto made = std::make_unique<ThreadPool>();
        return current.compare_exchange_strong(pool, made.get()) ? *made.release() : *pool;
    }

    void post(TaskBatch& batch, std::chrono::microseconds stay_awake) {
        Lock lock = acquire();
        waiting_.push_back(&batch);
        unbegun_ += batch.count_;
        awake_until_ = std::max(awake_until_.load(), Clock::now() + stay_awake);
        const std::size_t wanted = std::min(busy_ + unbegun_, host_threads() - 1);
        start_threads(wanted);
        const std::size_t woken = std::min(asleep_, wanted - std::min(wanted, threads_ - asleep_));
        const bool all = woken == threads_;
        lock.unlock();
        if (all) {
            posted_.notify_all();
        } else {
            for (std::size_t n = 0; n < woken; ++n) posted_.notify_one();
        }
    }

    bool help(TaskBatch& batch) {
        Lock lock = acquire();
        if (batch.begun_ == batch.count_) return false;
        run_one(batch, lock);
        return true;
    }

    /// Skips what has not begun, and waits for the rest.
    void end(TaskBatch& batch) {
        if (batch.unfinished_ == 0) return;
        Lock lock = acquire();
        skip_rest(batch);
        lock.unlock();
        const auto patience = Clock::now() + std::chrono::microseconds(200);
        while (batch.unfinished_ != 0 && Clock::now() < patience) std::this_thread::yield();
        if (batch.unfinished_ == 0) return;
        lock = acquire();
        ended_.wait(lock, [&] { return batch.unfinished_ == 0; });
    }

private:
    using Lock = std::unique_lock<std::mutex>;

    /// It is held for nanoseconds, and sleeping on it would take tens of microseconds.
    Lock acquire() {
        for (int attempt = 0; attempt < 200; ++attempt) {
            if (Lock lock(mutex_, std::try_to_lock); lock) return lock;
            std::this_thread::yield();
        }
        return Lock(mutex_);
    }

    void start_threads(std::size_t count) {
        try {
            for (; threads_ < count; ++threads_) std::thread(&ThreadPool::serve, this).detach();
        } catch (const std::system_error&) {
            // With no thread to be had, each batch's owner does more.
        }
    }

    void skip_rest(TaskBatch& batch) {
        const std::size_t skipped = batch.count_ - std::exchange(batch.begun_, batch.count_);
        std::erase(waiting_, &batch);
        unbegun_ -= skipped;
        batch.unfinished_ -= skipped;
    }

    void run_one(TaskBatch& batch, Lock& lock) {
        const std::size_t index = batch.begun_++;
        --unbegun_;
        if (batch.begun_ == batch.count_) std::erase(waiting_, &batch);
        lock.unlock();
        try {
            batch.task_(index);
            lock = acquire();
        } catch (...) {
            lock = acquire();
            if (!batch.failure_) batch.failure_ = std::current_exception();
            skip_rest(batch);
        }
        if (--batch.unfinished_ == 0) ended_.notify_all();  // From here on the batch may be gone.
    }

    [[noreturn]] void serve() {
        Lock lock = acquire();
        while (true) {
            if (!waiting_.empty()) {
                ++busy_;
                run_one(*waiting_.front(), lock);
                --busy_;
            } else if (is_wanted_awake()) {
                lock.unlock();
                while (unbegun_ == 0 && is_wanted_awake()) std::this_thread::yield();
                lock = acquire();
            } else {
                ++asleep_;
                posted_.wait(lock);
                --asleep_;
            }
        }
    }

    [[nodiscard]] bool is_wanted_awake() const { return Clock::now() < awake_until_.load(); }

    std::mutex mutex_;  // For all below; the atomics are also read without it.
    std::condition_variable posted_;
    std::condition_variable ended_;
    std::deque<TaskBatch*> waiting_;  // Those with a task that has not begun, oldest first.
    std::atomic<std::size_t> unbegun_ = 0;
    std::atomic<Clock::time_point> awake_until_{Clock::time_point{}};
    std::size_t threads_ = 0;
    std::size_t busy_ = 0;
    std::size_t asleep_ = 0;
};

TaskBatch::TaskBatch(std::size_t count, Task task, std::chrono::microseconds stay_awake)
    : pool_(ThreadPool::instance()), task_(std::move(task)), count_(count), unfinished_(count) {
    if (count != 0) pool_.post(*this, stay_awake);
}

TaskBatch::~TaskBatch() {
    pool_.end(*this);
}

bool TaskBatch::help() {
    return unfinished_ != 0 && pool_.help(*this);
}

bool TaskBatch::is_done() const {
    if (unfinished_ != 0) return false;
    if (failure_) std::rethrow_exception(failure_);
    return true;
}

void TaskBatch::wait() {
    while (help()) {
    }
    pool_.end(*this);
    if (failure_) std::rethrow_exception(failure_);
}

std::size_t host_threads() {
    static const std::size_t count = [] {
        std::size_t cores = std::thread::hardware_concurrency();
#ifdef __linux__
        if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
            cores = CPU_COUNT(&allowed);
#endif
        return tuned("STG_THREADS", std::clamp<std::size_t>(cores, 1, 16));
    }();
    return count;
}

void for_each_task(std::size_t count, const std::function<void(std::size_t)>& task) {
    if (count == 1) {
        task(0);
    } else if (count != 0) {
        TaskBatch(count, [&](std::size_t index) { task(index); }).wait();
    }
}

}  // namespace clarion::detail
