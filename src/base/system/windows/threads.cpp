#include "base/system/threads.hpp"

#include <cstdlib>
#include <thread>

#include "base/system/windows/win32.hpp"

namespace clarion::base {

namespace {

Handler exit_handler = nullptr;

int run_exit_handler() {
    // A program that calls ExitProcess() itself gets here with its other threads killed, and a wait for one
    // would never end.
    auto* const is_too_late = win32::function_in<BOOLEAN NTAPI()>(L"ntdll.dll", "RtlDllShutdownInProgress");
    if (is_too_late() == FALSE) exit_handler();
    return 0;
}

}  // namespace

std::size_t usable_cores() {
    return std::thread::hardware_concurrency();
}

void call_after_fork(Handler /*handler*/) {}

void call_before_exit(Handler handler) {
    if (exit_handler != nullptr) return;
    exit_handler = handler;
    HMODULE self = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<const wchar_t*>(&exit_handler), &self);
    // A DLL's own atexit() handlers and thread-local destructors run once the other threads are killed. This
    // is the list of the whole process, which exit() runs before that.
#ifdef _UCRT
    _crt_atexit([] { run_exit_handler(); });
#else
    _onexit(run_exit_handler);
#endif
}

void call_before_drivers_end(Handler handler) {
    handler();
}

}  // namespace clarion::base
