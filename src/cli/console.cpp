#include "cli/console.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace clarion::cli {

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw Error("cannot write to standard output: " + std::generic_category().message(errno));
    }
}

void print_aside(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
}

void tell(std::string_view message) {
    print_aside(fmt::format("clarion: {}\n", message));
}

}  // namespace clarion::cli
