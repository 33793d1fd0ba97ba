#include "cli/common/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <clarion/error.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <limits>
#include <system_error>

#include "base/inert_text.hpp"
#include "base/text.hpp"

namespace clarion::cli {

namespace {

constexpr std::size_t longest_status = 79;
std::atomic<std::size_t> status_length = 0;

void write_to_standard_error(std::string_view text) {
    while (!text.empty()) {
        const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
        if (written < 0 && errno != EINTR) return;
        text.remove_prefix(std::max<ssize_t>(written, 0));
    }
}

}  // namespace

void route_library_messages() {
    const auto pass_on = [](void* /*cookie*/, const char* text, std::size_t size) {
        print_aside({text, size});
        return static_cast<ssize_t>(size);
    };
    FILE* stream = fopencookie(nullptr, "w", {.write = pass_on});
    if (stream == nullptr) throw std::bad_alloc();
    std::setvbuf(stream, nullptr, _IONBF, 0);
    // GLib drops its messages to a stream without a descriptor, and with a terminal's they would have
    // colours.
    stream->_fileno = std::numeric_limits<int>::max();
    stderr = stream;
}

void print(std::string_view text) {
    static const bool shares_the_terminal = isatty(STDOUT_FILENO) != 0;
    std::string shown;
    if (shares_the_terminal) {
        clear_status();
        text = shown = base::inert_lines(text);
    }
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw Error("cannot write to standard output: " + std::generic_category().message(errno));
    }
}

void print_aside(std::string_view text) {
    print_painted(base::inert_lines(text));
}

bool wants_colour() {
    return isatty(STDERR_FILENO) == 1 && base::environment("NO_COLOR").empty() &&
           base::environment("TERM") != "dumb";
}

void print_painted(std::string_view text) {
    clear_status();
    write_to_standard_error(text);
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
    write_to_standard_error(fmt::format("\r{:<{}}", line, status_length.load()));
}

void clear_status() {
    const std::size_t length = status_length.exchange(0);
    if (length == 0) return;
    std::array<char, longest_status + 2> blank{};
    blank.fill(' ');
    blank.front() = blank[length + 1] = '\r';
    write_to_standard_error({blank.data(), length + 2});
}

}  // namespace clarion::cli
