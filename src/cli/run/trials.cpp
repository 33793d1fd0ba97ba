// Keeps a worker process trying candidates, and starts another whenever one ends early.

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "cli/console.hpp"
#include "cli/run/trial_worker.hpp"

namespace clarion::cli {

namespace {

[[noreturn]] void be_worker(const TuningPlan& plan, Ledger& ledger) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGALRM, SIG_DFL);
    // For what kernels and compilers print.
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    try {
        continue_trials(plan, ledger);
    } catch (const std::exception&) {
        _exit(1);
    }
    _exit(0);
}

/// Gives the worker's status, as waitpid does.
int run_worker(const TuningPlan& plan, Ledger& ledger) {
    std::signal(SIGCHLD, SIG_DFL);
    const pid_t worker = fork();
    if (worker < 0)
        throw Error("cannot start a process to tune in: " + std::generic_category().message(errno));
    if (worker == 0) be_worker(plan, ledger);
    int status = 0;
    while (waitpid(worker, &status, WNOHANG) == 0) {
        if (const std::span<Trial> trials = ledger.so_far(); !trials.empty()) {
            show_status(fmt::format("tuning: candidate {}, of variant {} of {}", trials.size(),
                                    trials.back().variant + 1, plan.variants.size()));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    clear_status();
    return status;
}

}  // namespace

std::vector<Trial> run_trials(const TuningPlan& plan) {
    void* memory = mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    const std::shared_ptr<Ledger> ledger(static_cast<Ledger*>(memory),
                                         [](Ledger* held) { munmap(held, sizeof *held); });
    while (!ledger->is_finished) {
        const std::size_t before = ledger->count;
        const int status = run_worker(plan, *ledger);
        if (ledger->count == before && !ledger->is_finished) {
            if (before == 0) break;
            throw Error("tuning cannot go on: a candidate that was right does not run a second time");
        }
        const std::span<Trial> trials = ledger->so_far();
        Trial& last = trials.back();
        if (last.outcome != Trial::Outcome::right && last.remark[0] == '\0') {
            write_line(last.remark, !WIFSIGNALED(status) ? "the driver ended the process"
                                    : WTERMSIG(status) == SIGALRM
                                        ? fmt::format("stopped after {} s", ledger->patience)
                                        : strsignal(WTERMSIG(status)));
        }
        if (plan.request.expectations.empty() && trials.front().outcome != Trial::Outcome::right) break;
    }
    return {ledger->so_far().begin(), ledger->so_far().end()};
}

}  // namespace clarion::cli
