#include "base/system/terminal.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cstdio>

#include "base/system/windows/win32.hpp"

namespace clarion::base {

namespace {

HANDLE handle_of(Stream stream) {
    return GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

template <class Character, class Write>
bool write_all(HANDLE handle, std::basic_string_view<Character> text, Write* write) {
    for (DWORD written = 0; !text.empty(); text.remove_prefix(written)) {
        const auto count = static_cast<DWORD>(std::min<std::size_t>(text.size(), 1U << 30U));
        if (write(handle, text.data(), count, &written, nullptr) == FALSE) return false;
    }
    return true;
}

/// A console would read bytes in its own code page.
bool write_to(Stream stream, std::string_view text) {
    return is_terminal(stream) ? write_all<wchar_t>(handle_of(stream), win32::wide(text), WriteConsoleW)
                               : write_all(handle_of(stream), text, WriteFile);
}

}  // namespace

void prepare_streams(void (* /*pass_on*/)(std::string_view)) {
    for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

bool is_terminal(Stream stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != FALSE;
}

bool shows_colours() {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(Stream::error), &mode) != FALSE &&
           (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::optional<std::size_t> terminal_width() {
    CONSOLE_SCREEN_BUFFER_INFO console{};
    if (GetConsoleScreenBufferInfo(handle_of(Stream::error), &console) == FALSE) return std::nullopt;
    return console.dwSize.X;
}

void write_output(std::string_view text) {
    std::fflush(stdout);  // A driver may have put a kernel's printf there.
    if (!write_to(Stream::output, text))
        throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

void write_error(std::string_view text) {
    write_to(Stream::error, text);
}

}  // namespace clarion::base
