// For a portable build. This is all that LLVM needs of glibc 2.36, and Ubuntu 22.04 has only 2.35.

#include <unistd.h>

#include <cstdint>
#include <cstdlib>

extern "C" std::uint32_t arc4random() noexcept {
    std::uint32_t number = 0;
    if (getentropy(&number, sizeof number) != 0) std::abort();
    return number;
}
