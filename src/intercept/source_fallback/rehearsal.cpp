#include "intercept/source_fallback/rehearsal.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <vector>

namespace clarion::intercept {

namespace {

constexpr int patience_ms = 5000;

int outcome_pipe = -1;

/// Reading an inherited descriptor would take the program's input, or move its place in a file.
bool detach_descriptors() {
    std::vector<int> inherited;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
        inherited.push_back(std::stoi(entry.path().filename()));
    const int nothing = open("/dev/null", O_RDWR);
    for (const int descriptor : inherited) {
        if (descriptor != outcome_pipe && dup2(nothing, descriptor) < 0) return false;
    }
    return true;
}

bool protect_shared_memory() {
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        void* begin = nullptr;
        void* end = nullptr;
        std::array<char, 5> rights{};
        if (std::sscanf(line.c_str(), "%p-%p %4s", &begin, &end, rights.data()) != 3) return false;
        const std::size_t size = static_cast<char*>(end) - static_cast<char*>(begin);
        if (rights[1] == 'w' && rights[3] == 's' && mprotect(begin, size, PROT_READ) != 0) return false;
    }
    return maps.eof();
}

/// Calls that touch only the process itself go through, and files open only for reading. Those with which a
/// program tidies or locks its cache seem to succeed. All others fail.
bool filter_system_calls() {
    std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
    const auto answer = [&](std::uint32_t verdict, std::initializer_list<std::uint32_t> calls) {
        for (const std::uint32_t call : calls)
            filter.insert(filter.end(), {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
                                         BPF_STMT(BPF_RET | BPF_K, verdict)});
    };
    constexpr std::uint32_t pretend = SECCOMP_RET_ERRNO;
    answer(SECCOMP_RET_ALLOW,
           {SYS_read,       SYS_readv,  SYS_pread64,    SYS_write,         SYS_writev,         SYS_lseek,
            SYS_close,      SYS_fstat,  SYS_newfstatat, SYS_statx,         SYS_faccessat,      SYS_readlinkat,
            SYS_getdents64, SYS_getcwd, SYS_chdir,      SYS_mmap,          SYS_munmap,         SYS_mremap,
            SYS_mprotect,   SYS_brk,    SYS_futex,      SYS_getpid,        SYS_gettid,         SYS_getuid,
            SYS_geteuid,    SYS_uname,  SYS_getrandom,  SYS_clock_gettime, SYS_rt_sigprocmask, SYS_exit,
            SYS_exit_group});
    answer(pretend, {SYS_unlinkat, SYS_mkdirat, SYS_renameat2, SYS_flock, SYS_fcntl});
#ifdef SYS_unlink  // Newer architectures have only the forms above.
    answer(SECCOMP_RET_ALLOW, {SYS_stat, SYS_lstat, SYS_access, SYS_readlink});
    answer(pretend, {SYS_unlink, SYS_rmdir, SYS_mkdir, SYS_rename, SYS_renameat});
#endif
    constexpr std::uint32_t open_flags =
        offsetof(seccomp_data, args[2]) + (std::endian::native == std::endian::big ? 4 : 0);
    filter.insert(filter.end(), {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
                                 BPF_STMT(BPF_LD | BPF_W | BPF_ABS, open_flags),
                                 BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_ACCMODE | O_CREAT | O_TRUNC, 1, 0),
                                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES)});
    const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

bool confine() noexcept try {
    // The program's exit handlers would wait for threads that the copy lacks, and a crash must dump no core.
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && std::atexit([] { end_rehearsal(); }) == 0 &&
           detach_descriptors() && protect_shared_memory() && prctl(PR_SET_DUMPABLE, 0) == 0 &&
           filter_system_calls();
} catch (const std::exception&) {
    return false;
}

/// Nothing if the other end stays open for too long.
std::optional<std::string> read_to_end(int pipe) {
    std::string text;
    std::array<char, 4096> block{};
    for (pollfd input{pipe, POLLIN, 0}; TEMP_FAILURE_RETRY(poll(&input, 1, patience_ms)) == 1;) {
        const ssize_t size = read(pipe, block.data(), block.size());
        if (size <= 0) return text;
        text.append(block.data(), size);
    }
    return std::nullopt;
}

}  // namespace

std::string rehearse() {
    // A copy that waits for another of the program's threads waits for ever, and so would the next.
    static std::atomic<bool> has_hung = false;
    std::array<int, 2> ends{};
    if (has_hung || pipe2(ends.data(), O_CLOEXEC) != 0) return {};
    // Unlike fork(), this runs none of the program's handlers, and neither SIGCHLD nor wait() shows it.
    const auto copy = static_cast<pid_t>(syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L));
    if (copy == 0) {
        is_rehearsal = true;
        outcome_pipe = ends[1];
        if (!confine()) end_rehearsal();
        return {};
    }
    close(ends[1]);
    const std::optional<std::string> outcome = read_to_end(ends[0]);
    close(ends[0]);
    if (copy > 0) {
        kill(copy, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(copy, nullptr, __WALL));
    }
    if (!outcome) has_hung = true;
    return outcome.value_or("");
}

void end_rehearsal(std::string_view outcome) {
    for (ssize_t written = 0; !outcome.empty() && written >= 0;
         outcome.remove_prefix(std::max<ssize_t>(written, 0)))
        written = TEMP_FAILURE_RETRY(write(outcome_pipe, outcome.data(), outcome.size()));
    _exit(0);
}

}  // namespace clarion::intercept
