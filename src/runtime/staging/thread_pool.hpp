#pragma once

#include <clarion/detail/threads.hpp>

#include <chrono>
#include <memory>

namespace clarion::detail {

/// Tasks that the process's pool of threads begins at once, after those of older batches. There may be no
/// thread to spare, so the owner has to help() or wait(). Dropping it skips the tasks that have not begun,
/// and waits for the others.
class TaskBatch {
public:
    using Task = std::function<void(std::size_t)>;

    /// Idle threads spin for `stay_awake` before they sleep, since waking them takes as long as a small task.
    TaskBatch(std::size_t count, Task task, std::chrono::microseconds stay_awake = {});
    TaskBatch(const TaskBatch&) = delete;
    TaskBatch& operator=(const TaskBatch&) = delete;
    ~TaskBatch();

    /// Does one task on this thread. False if all have begun.
    bool help();

    /// Whether all have ended. If so, it throws what the first to fail threw.
    [[nodiscard]] bool is_done() const;

    /// Helps until is_done().
    void wait();

    struct State;

private:
    Task task_;
    std::shared_ptr<State> state_;  // Null without tasks. The pool may hold it for longer.
};

}  // namespace clarion::detail
