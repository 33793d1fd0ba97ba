#include "session/supervisor.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <clarion/error.hpp>

#include <fstream>
#include <set>

#include "base/process.hpp"
#include "channel/clock.hpp"

namespace clarion::session {

namespace {

constexpr std::chrono::seconds orphans_grace{2};

/// Tools such as timeout(1) send one signal twice; only a later one means that the first was not obeyed.
constexpr std::chrono::seconds time_to_obey{1};

/// The program, and the orphans that the command has adopted.
std::set<pid_t> children() {
    std::set<pid_t> found;
    std::ifstream list(fmt::format("/proc/self/task/{}/children", getpid()));
    for (pid_t child = 0; list >> child;) found.insert(child);
    return found;
}

}  // namespace

Supervisor::Supervisor(Tell tell) : tell_(std::move(tell)) {
    sigemptyset(&awaited_);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&awaited_, signal);
    }
    std::signal(SIGCHLD, SIG_DFL);
    sigaddset(&awaited_, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited_, &usual_mask_);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Supervisor::~Supervisor() {
    // The program is gone, so a signal that is still pending has had its wish.
    constexpr timespec at_once{};
    while (sigtimedwait(&awaited_, nullptr, &at_once) > 0) continue;
    sigprocmask(SIG_SETMASK, &usual_mask_, nullptr);
}

Ending Supervisor::run(const std::vector<std::string>& command, const std::vector<std::string>& environment,
                       const std::function<bool()>& is_needed, const std::function<void()>& meanwhile) {
    start(command, environment);
    while (reap() && !ending_) {
        wait_for_news();
        meanwhile();
    }
    wait_for_orphans(is_needed, meanwhile);
    ending_->left_children = reap();
    return *ending_;
}

void Supervisor::start(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
    try {
        program_ = base::spawn({command, environment, &usual_mask_});
    } catch (const std::system_error& error) {
        const std::string& name = command.front();
        const bool lacks_folder = name.find('/') == std::string::npos && access(name.c_str(), X_OK) == 0;
        throw Error(fmt::format("cannot run '{}': {}{}", name, error.what(),
                                lacks_folder ? fmt::format("; write './{}'", name) : ""));
    }
}

bool Supervisor::reap() {
    for (;;) {
        int status = 0;
        const pid_t child = waitpid(-1, &status, WNOHANG);
        if (child <= 0) return child == 0;
        if (child != program_) continue;
        ending_ =
            WIFEXITED(status) ? Ending{.exit_code = WEXITSTATUS(status)} : Ending{.signal = WTERMSIG(status)};
        ending_->time = channel::now();
    }
}

void Supervisor::wait_for_news() {
    constexpr timespec longest{.tv_sec = 0, .tv_nsec = 100'000'000};
    siginfo_t origin{};
    const int signal = sigtimedwait(&awaited_, &origin, &longest);
    if (signal < 0 || signal == SIGCHLD) return;

    if (!interrupted_) interrupted_ = Clock::now();
    const bool is_disobeyed = Clock::now() - *interrupted_ > time_to_obey;
    // The terminal has sent a key's signal to the program too.
    const bool is_from_keyboard = origin.si_code == SI_KERNEL && signal != SIGHUP;
    if (is_from_keyboard && !is_disobeyed) return;
    last_signal_ = is_disobeyed ? SIGKILL : signal;
    std::set<pid_t> targets = children();
    if (!ending_) targets.insert(program_);
    for (const pid_t target : targets) kill(target, last_signal_);
}

void Supervisor::wait_for_orphans(const std::function<bool()>& is_needed,
                                  const std::function<void()>& meanwhile) {
    // A shell that is told to end does not tell its children.
    if (last_signal_ != 0) {
        for (const pid_t orphan : children()) kill(orphan, last_signal_);
    }
    const Clock::time_point program_ended = Clock::now();
    Clock::time_point last_needed = program_ended;
    bool has_told = false;
    while (reap() && Clock::now() - last_needed < orphans_grace) {
        wait_for_news();
        meanwhile();
        if (interrupted_ || !is_needed()) continue;
        last_needed = Clock::now();
        if (has_told || !tell_ || last_needed - program_ended < orphans_grace) continue;
        tell_("the program has ended, but its children still use OpenCL; waiting for them, or for Ctrl-C");
        has_told = true;
    }
}

}  // namespace clarion::session
