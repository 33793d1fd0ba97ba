#include "base/system/workers.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "base/system/environment.hpp"
#include "base/system/paths.hpp"
#include "base/system/windows/win32.hpp"

namespace clarion::base {

namespace {

/// In a worker, it holds the number of the shared memory's inherited handle.
constexpr const char* worker_variable = "CLARION_WORKER";

HANDLE shared_memory = nullptr;
bool is_worker = false;
SECURITY_ATTRIBUTES inheritable{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};

/// Without the exit handlers of a driver that may be spoilt.
void end_worker(UINT status) {
    TerminateProcess(GetCurrentProcess(), status);
}

void be_worker(const std::function<void()>& work) try {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    work();
    end_worker(0);
} catch (...) {
    end_worker(1);
}

/// The process ends with `job`. Null if it cannot be started.
win32::Handle start_worker(HANDLE job) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    if (SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) == FALSE)
        return nullptr;
    const win32::Handle nowhere(CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE,
                                            FILE_SHARE_READ | FILE_SHARE_WRITE, &inheritable, OPEN_EXISTING,
                                            0, nullptr));
    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = startup.hStdOutput = startup.hStdError = nowhere.get();
    SetEnvironmentVariableA(worker_variable, std::to_string(HandleToULong(shared_memory)).c_str());
    std::wstring line = GetCommandLineW();
    PROCESS_INFORMATION started{};
    if (CreateProcessW(own_program().c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr,
                       nullptr, &startup, &started) == FALSE) {
        return nullptr;
    }
    const win32::Handle thread(started.hThread);
    AssignProcessToJobObject(job, started.hProcess);
    ResumeThread(thread.get());
    return win32::Handle(started.hProcess);
}

}  // namespace

Workers::Workers(std::size_t bytes) {
    if (shared_memory != nullptr) throw std::logic_error("a process has only one set of workers on Windows");
    const std::string inherited = environment(worker_variable);
    is_worker = !inherited.empty();
    const std::uint64_t size = bytes;
    shared_memory =
        is_worker ? ULongToHandle(std::stoul(inherited))
                  : CreateFileMappingW(INVALID_HANDLE_VALUE, &inheritable, PAGE_READWRITE,
                                       static_cast<DWORD>(size >> 32U), static_cast<DWORD>(size), nullptr);
    void* memory = MapViewOfFile(shared_memory, FILE_MAP_WRITE, 0, 0, bytes);
    if (memory == nullptr) throw std::bad_alloc();
    memory_.reset(memory, UnmapViewOfFile);
}

Workers::End Workers::run(std::string_view purpose, const std::function<void()>& work,
                          const std::function<void()>& meanwhile) const {
    if (is_worker) be_worker(work);
    const win32::Handle job(CreateJobObjectW(nullptr, nullptr));
    const win32::Handle process = start_worker(job.get());
    if (!process)
        throw std::runtime_error(
            fmt::format("cannot start a process to {}: {}", purpose, win32::last_error()));
    while (WaitForSingleObject(process.get(), 20) == WAIT_TIMEOUT) meanwhile();
    DWORD status = 0;
    GetExitCodeProcess(process.get(), &status);
    if (status == ERROR_TIMEOUT) return {.timed_out = true};
    if (status == EXCEPTION_ACCESS_VIOLATION) return {.crash = "access violation"};
    constexpr DWORD first_exception = 0x80000000;
    return {.crash = status >= first_exception ? fmt::format("exception {:#x}", status) : ""};
}

void Workers::set_alarm(unsigned seconds) {
    static HANDLE timer = nullptr;
    if (timer != nullptr) DeleteTimerQueueTimer(nullptr, std::exchange(timer, nullptr), INVALID_HANDLE_VALUE);
    const auto ring = [](void* /*context*/, BOOLEAN /*has_fired*/) { end_worker(ERROR_TIMEOUT); };
    if (seconds != 0) CreateTimerQueueTimer(&timer, nullptr, ring, nullptr, seconds * 1000, 0, 0);
}

}  // namespace clarion::base
