#include "base/system/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <limits>
#include <system_error>

#include "base/system/environment.hpp"

namespace clarion::base {

void prepare_streams([[maybe_unused]] void (*pass_on)(std::string_view)) {
#ifdef __GLIBC__
    const auto write = [](void* cookie, const char* text, std::size_t size) {
        reinterpret_cast<decltype(pass_on)>(cookie)({text, size});
        return static_cast<ssize_t>(size);
    };
    FILE* stream = fopencookie(reinterpret_cast<void*>(pass_on), "w", {.write = write});
    if (stream == nullptr) throw std::bad_alloc();
    std::setvbuf(stream, nullptr, _IONBF, 0);
    // GLib drops its messages to a stream without a descriptor, and with a terminal's they would have
    // colours.
    stream->_fileno = std::numeric_limits<int>::max();
    stderr = stream;
#endif
}

bool is_terminal(Stream stream) {
    return isatty(static_cast<int>(stream)) == 1;
}

bool shows_colours() {
    return is_terminal(Stream::error) && environment("TERM") != "dumb";
}

std::optional<std::size_t> terminal_width() {
    winsize terminal{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return std::nullopt;
    return terminal.ws_col;
}

void write_output(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw std::system_error(errno, std::generic_category());
}

void write_error(std::string_view text) {
    while (!text.empty()) {
        const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
        if (written < 0 && errno != EINTR) return;
        text.remove_prefix(std::max<ssize_t>(written, 0));
    }
}

}  // namespace clarion::base
