#include "base/system/workers.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

namespace clarion::base {

namespace {

[[noreturn]] void be_worker(const std::function<void()>& work) try {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGALRM, SIG_DFL);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    work();
    _exit(0);
} catch (...) {
    _exit(1);
}

}  // namespace

Workers::Workers(std::size_t bytes) {
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    memory_.reset(memory, [bytes](void* held) { munmap(held, bytes); });
}

Workers::End Workers::run(std::string_view purpose, const std::function<void()>& work,
                          const std::function<void()>& meanwhile) const {
    std::signal(SIGCHLD, SIG_DFL);  // While it is ignored, a child leaves no status.
    const pid_t id = fork();
    if (id < 0)
        throw std::system_error(errno, std::generic_category(),
                                "cannot start a process to " + std::string(purpose));
    if (id == 0) be_worker(work);
    int status = 0;
    try {
        for (; waitpid(id, &status, WNOHANG) == 0; std::this_thread::sleep_for(std::chrono::milliseconds(20)))
            meanwhile();
    } catch (...) {
        kill(id, SIGKILL);
        waitpid(id, nullptr, 0);
        throw;
    }
    if (!WIFSIGNALED(status)) return {};
    if (WTERMSIG(status) == SIGALRM) return {.timed_out = true};
    return {.crash = strsignal(WTERMSIG(status))};
}

void Workers::set_alarm(unsigned seconds) {
    alarm(seconds);
}

}  // namespace clarion::base
