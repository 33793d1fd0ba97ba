// Ends with a kernel queued on a context that is never destroyed. With an argument, it goes round exit().

#include <clarion/context.hpp>

#include "base/system/windows/win32.hpp"

int main(int argc, char** /*argv*/) {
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
    if (argc > 1) ExitProcess(7);
}
