#include "cli/common/console.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <system_error>

#include "base/inert_text.hpp"
#include "base/system/terminal.hpp"
#include "base/text.hpp"

namespace clarion::cli {

namespace {

constexpr std::size_t longest_status = 79;
std::atomic<std::size_t> status_length = 0;

}  // namespace

void prepare_console() {
    base::prepare_streams(print_aside);
}

void print(std::string_view text) {
    static const bool shares_the_terminal = base::is_terminal(base::Stream::output);
    std::string shown;
    if (shares_the_terminal) {
        clear_status();
        text = shown = base::inert_lines(text);
    }
    try {
        base::write_output(text);
    } catch (const std::system_error& error) {
        throw Error("cannot write to standard output: " + error.code().message());
    }
}

void print_aside(std::string_view text) {
    print_painted(base::inert_lines(text));
}

bool wants_colour() {
    return base::shows_colours() && base::environment("NO_COLOR").empty();
}

void print_painted(std::string_view text) {
    clear_status();
    base::write_error(text);
}

void tell(std::string_view message) {
    print_aside(fmt::format("clarion: {}\n", message));
}

void show_status(std::string_view line) {
    const std::optional<std::size_t> width = base::terminal_width();
    if (!width) return;
    // A line that wraps cannot be written over.
    line = line.substr(0, *width == 0 ? longest_status : std::min(longest_status, *width - 1));
    status_length = std::max(status_length.load(), line.size());
    base::write_error(fmt::format("\r{:<{}}", line, status_length.load()));
}

void clear_status() {
    const std::size_t length = status_length.exchange(0);
    if (length == 0) return;
    std::array<char, longest_status + 2> blank{};
    blank.fill(' ');
    blank.front() = blank[length + 1] = '\r';
    base::write_error({blank.data(), length + 2});
}

}  // namespace clarion::cli
