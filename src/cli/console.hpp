#pragma once

#include <string_view>

namespace clarion::cli {

/// Writes a result to standard output, and throws an Error if it does not get there.
void print(std::string_view text);

/// Writes text that is not a result, as it is, to standard error.
void print_aside(std::string_view text);

/// Writes the line "clarion: message" to standard error.
void tell(std::string_view message);

/// Shows a line of ASCII in place of the last one, if standard error is a terminal. The functions above clear
/// it.
void show_status(std::string_view line);

/// Safe in a signal handler.
void clear_status();

}  // namespace clarion::cli
