#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <clarion/error.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace clarion::cli {

namespace {

constexpr std::size_t longest_status = 79;
std::atomic<std::size_t> status_length = 0;

}  // namespace

void print(std::string_view text) {
    static const bool shares_the_terminal = isatty(STDOUT_FILENO) != 0;
    if (shares_the_terminal) clear_status();
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw Error("cannot write to standard output: " + std::generic_category().message(errno));
    }
}

void print_aside(std::string_view text) {
    clear_status();
    std::fwrite(text.data(), 1, text.size(), stderr);
}

void tell(std::string_view message) {
    print_aside(fmt::format("clarion: {}\n", message));
}

void show_status(std::string_view line) {
    winsize terminal{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
    // A line that wraps cannot be written over.
    line = line.substr(0, std::min<std::size_t>(longest_status,
                                                terminal.ws_col == 0 ? longest_status : terminal.ws_col - 1));
    status_length = std::max(status_length.load(), line.size());
    std::fputs(fmt::format("\r{:<{}}", line, status_length.load()).c_str(), stderr);
}

void clear_status() {
    const std::size_t length = status_length.exchange(0);
    if (length == 0) return;
    std::array<char, longest_status + 2> blank{};
    blank.fill(' ');
    blank.front() = blank[length + 1] = '\r';
    [[maybe_unused]] const auto written = write(STDERR_FILENO, blank.data(), length + 2);
}

}  // namespace clarion::cli
