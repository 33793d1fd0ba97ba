#include "base/system/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace clarion::base {

void call_when_interrupted(void (*clean_up)()) {
    static std::atomic<void (*)()> chosen;
    chosen = clean_up;
    const auto end = [](int signal) {
        chosen.load()();
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    };
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
        // A signal that the caller ignores, as nohup does, stays ignored.
        if (std::signal(signal, end) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

void call_when_crashed(void (*explain)()) {
    static std::atomic<void (*)()> chosen;
    chosen = explain;
    const auto end = [](int /*signal*/) {
        // Several of a driver's threads may crash at once, and the first ends the process.
        const auto first = chosen.exchange(nullptr);
        while (first == nullptr) pause();
        first();
        _exit(1);
    };
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT}) std::signal(signal, end);
}

void remove_file(const char* name) {
    unlink(name);
}

}  // namespace clarion::base
