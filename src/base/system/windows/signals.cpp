#include "base/system/signals.hpp"

#include <atomic>
#include <csignal>

#include "base/system/windows/win32.hpp"

namespace clarion::base {

namespace {

std::atomic<void (*)()> interruption_handler;
std::atomic<void (*)()> crash_handler;

BOOL WINAPI on_interruption(DWORD /*event*/) {
    interruption_handler.load()();
    return FALSE;  // The system's own handler then ends the process.
}

LONG WINAPI on_crash(EXCEPTION_POINTERS* /*exception*/) {
    // Several of a driver's threads may crash at once, and the first ends the process.
    const auto first = crash_handler.exchange(nullptr);
    while (first == nullptr) Sleep(INFINITE);
    first();
    TerminateProcess(GetCurrentProcess(), 1);
    return EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

void call_when_interrupted(void (*clean_up)()) {
    interruption_handler = clean_up;
    SetConsoleCtrlHandler(on_interruption, TRUE);
}

void call_when_crashed(void (*explain)()) {
    crash_handler = explain;
    SetUnhandledExceptionFilter(on_crash);
    std::signal(SIGABRT, [](int /*signal*/) { on_crash(nullptr); });
}

void remove_file(const wchar_t* name) {
    DeleteFileW(name);
}

}  // namespace clarion::base
