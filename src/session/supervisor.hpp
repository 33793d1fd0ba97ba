#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clarion::session {

/// Passes a remark on to the user while a program runs.
using Tell = std::function<void(std::string_view)>;

struct Ending {
    int exit_code = 0;
    int signal = 0;              ///< That ended the program, or 0.
    bool left_children = false;  ///< Some still ran when the wait ended.
    std::int64_t time = 0;       ///< When the program ended, by channel::now().

    [[nodiscard]] int status() const { return signal != 0 ? 128 + signal : exit_code; }
};

/// Runs a program to its end. While this object lives, the signals that would end the command go to the
/// program instead, so that there is always a report.
class Supervisor {
public:
    explicit Supervisor(Tell tell);
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    ~Supervisor();

    /// Children that outlive the program get a moment to end, and longer while `is_needed` says so: one may
    /// be a server that never ends. Throws an Error if the program cannot be started. `meanwhile` is called
    /// about ten times a second.
    Ending run(const std::vector<std::string>& command, const std::vector<std::string>& environment,
               const std::function<bool()>& is_needed, const std::function<void()>& meanwhile);

private:
    using Clock = std::chrono::steady_clock;

    void start(const std::vector<std::string>& command, const std::vector<std::string>& environment);

    /// False once no child is left.
    bool reap();

    /// Returns after a child ends, a signal comes or a short time passes.
    void wait_for_news();

    void wait_for_orphans(const std::function<bool()>& is_needed, const std::function<void()>& meanwhile);

    Tell tell_;
    sigset_t awaited_{};
    sigset_t usual_mask_{};
    pid_t program_ = 0;
    std::optional<Ending> ending_;
    int last_signal_ = 0;  ///< That was sent to the command alone.
    std::optional<Clock::time_point> interrupted_;
};

}  // namespace clarion::session
