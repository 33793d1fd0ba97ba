// Writes to the journal as the layer would. Each argument is a step.

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <thread>

#include "channel/journal.hpp"

namespace {

using namespace clarion::channel;

void record_in_kernel(int times = 1) {
    const Finding finding{.kind = "out-of-bounds",
                          .title = "out-of-bounds read",
                          .kernel = "average",
                          .line = {"", 23, "  sum += src[i];"},
                          .message = "it read element -1"};
    for (int i = 0; i < times; ++i) journal::record(finding, {});
}

/// Prints the line that the report should name.
[[gnu::always_inline]] inline void record_on_host(std::string_view variant = {}) {
    std::printf("%d\n", __LINE__ + 1);
    const CallStack stack = CallStack::here();
    journal::record({.title = "failed call", .message = "it failed"}, {{"called", stack}}, variant);
}

void record_from_two_calls() {
    record_on_host();
    record_on_host();
}

[[gnu::noinline]] void record_from_depth(int depth) {
    if (depth > 0)
        record_from_depth(depth - 1);
    else {
        const CallStack stack = CallStack::here();
        journal::record({.title = "failed call"}, {{"called", stack}}, std::to_string(stack.hash()));
    }
    asm("");  // No tail call.
}

void record_alternately() {
    const std::array<void (*volatile)(), 2> callers{[] {
                                                        record_from_depth(5);
                                                        asm("nop");
                                                    },
                                                    [] {
                                                        record_from_depth(5);
                                                        asm("");
                                                    }};
    for (int turn = 0; turn < 100; ++turn) callers[turn % 3 == 1 ? 1 : 0]();
}

void record_variants() {
    for (const char* variant : {"a", "b", "a"}) record_on_host(variant);
}

void record_in_threads() {
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) {
        thread = std::jthread([] {
            for (int line = 1; line <= 500; ++line)
                journal::record({.title = "fault", .line = {"", line}}, {});
        });
    }
}

void record_in_forked_child() {
    if (fork() == 0) {
        record_in_kernel();
        _exit(0);
    }
    wait(nullptr);
}

void flood(bool with_notes) {
    Finding finding{.is_note = with_notes, .title = "flood", .log = std::string(30'000, 'x')};
    for (finding.line.number = 1; finding.line.number < 700; ++finding.line.number)
        journal::record(finding, {});
}

void outlive_the_parent() {
    if (fork() != 0) _exit(0);
    sleep(3);
}

void interrupt_the_command() {
    kill(getppid(), SIGINT);
    pause();
}

void disobey_the_command() {
    std::signal(SIGTERM, SIG_IGN);
    for (int second = 0; second < 20; ++second) {
        kill(getppid(), SIGTERM);
        sleep(1);
    }
}

void forget_the_surroundings() {
    closefrom(0);
    clearenv();
    if (chdir("/") != 0) std::abort();
}

}  // namespace

int main(int argc, char** argv) {
    const std::map<std::string_view, void (*)()> steps{
        {"finding", [] { record_in_kernel(); }},
        {"million", [] { record_in_kernel(1'000'000); }},
        {"note", [] { journal::record({.is_note = true, .title = "probe", .message = "no GPU"}, {}); }},
        {"host", [] { record_on_host(); }},
        {"alternate", record_alternately},
        {"two-calls", record_from_two_calls},
        {"variants", record_variants},
        {"checked", journal::count_checked_launch},
        {"unchecked", [] { journal::count_unchecked_launch("fft", "it came as SPIR-V"); }},
        {"partly",
         [] {
             journal::count_partly_checked_launch(
                 "fft", std::vector<Omission>{{"races", "no room"}, {"some accesses", "assembly"}});
         }},
        {"call", journal::count_missed_call},
        {"threads", record_in_threads},
        {"fork", record_in_forked_child},
        {"flood", [] { flood(false); }},
        {"flood-notes", [] { flood(true); }},
        {"outlive", outlive_the_parent},
        {"forget", forget_the_surroundings},
        {"interrupt", interrupt_the_command},
        {"disobey", disobey_the_command},
        {"crash", [] { std::raise(SIGSEGV); }},
        {"kill", [] { std::raise(SIGKILL); }},
        {"exit", [] { _exit(3); }},
    };
    journal::begin();
    for (int i = 1; i < argc; ++i) steps.at(argv[i])();
}
