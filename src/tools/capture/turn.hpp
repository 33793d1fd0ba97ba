#pragma once

// A captured launch runs alone, so that no other thread's or queue's command falls between its two snapshots.
// Every wait for that has a limit, since what is awaited may itself be waiting for the program's next step.

#include <chrono>
#include <mutex>
#include <span>

#include "intercept/command.hpp"

namespace clarion::tools::capture {

/// Hold one during a call that may change memory or end a queue. It waits while a Turn lasts.
class Pass {
public:
    Pass();
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass();
};

class Turn {
public:
    /// Waits for those who hold a Pass, and for the commands that nothing orders before this one.
    explicit Turn(const intercept::Command& command);

    /// For commands of that queue. False if they have not all ended.
    bool await(std::span<const cl_event> events) const;

private:
    [[nodiscard]] std::chrono::milliseconds patience() const;
    void await_other_queues() const;

    const intercept::Queue& queue_;
    std::unique_lock<std::recursive_mutex> lock_;
};

}  // namespace clarion::tools::capture
