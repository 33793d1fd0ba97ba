// Ways for a process to end. The tests run it with the name of one.

#include <clarion/context.hpp>

#include <cstdio>
#include <thread>

#include "base/system/signals.hpp"
#include "base/system/windows/win32.hpp"

namespace {

/// On a context that is never destroyed.
void leave_work_queued() {
    const auto* context = new clarion::Context;
    const auto* x = new clarion::Buffer<float>(context->upload(std::vector<float>(1)));
    const clarion::Program program = context->build(R"(
        kernel void spin(global float* x) {
            for (int n = 0; n < 5000000; ++n) *x = sin(*x + n);
            printf("finished\n");
        })");
    const clarion::Kernel spin = program.kernel("spin");
    spin(clarion::Range{1}, *x).wait();
    spin(clarion::Range{1}, *x);
}

void crash_in_a_thread() {
    clarion::base::call_when_crashed([] {
        std::puts("explained");
        std::fflush(stdout);
    });
    std::thread([] {
        *static_cast<volatile char*>(VirtualAlloc(nullptr, 1, MEM_RESERVE, PAGE_NOACCESS)) = 1;
    }).join();
}

}  // namespace

int main(int argc, char** argv) {
    const std::string_view way = argc > 1 ? argv[1] : "";
    way == "crash" ? crash_in_a_thread() : leave_work_queued();
    if (way == "ExitProcess") ExitProcess(7);
}
