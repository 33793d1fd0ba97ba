#include <windows.h>  // First, so that the headers meet its macros.

#include <clarion/clarion.hpp>

#include "kernels/twice.hpp"

int main() {
    const clarion::Context context;
    const auto x = context.upload(std::vector{1, 2, 3});
    const clarion::Kernel twice = context.build(clarion::kernels::twice).kernel("twice");
    twice(clarion::Range{3}, x);
    clarion::validate(x.download(), std::vector{2, 4, 6});
    try {
        twice(clarion::Range{3}, 1.5);
    } catch (const clarion::ArgumentError&) {
        return 0;  // It came out of the DLL.
    }
    return 1;
}
