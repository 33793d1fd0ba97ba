#pragma once

// Users' text reaches a terminal only through these functions, which make it inert.

#include <string_view>

namespace clarion::cli {

/// Has what libraries write to `stderr` go through print_aside(). Call it before any thread starts.
void prepare_console();

/// Writes a result to standard output, as it is unless that is a terminal. Throws an Error if it does not get
/// there.
void print(std::string_view text);

/// Writes text that is not a result to standard error.
void print_aside(std::string_view text);

/// Whether standard error is a terminal that shows colours, and the user has not declined them.
bool wants_colour();

/// As print_aside(), for text with colours of our own. The caller has made the rest of it inert.
void print_painted(std::string_view text);

/// Writes the line "clarion: message" to standard error.
void tell(std::string_view message);

/// Shows a line of ASCII in place of the last one, if standard error is a terminal. The functions above clear
/// it.
void show_status(std::string_view line);

/// Safe in a signal handler.
void clear_status();

}  // namespace clarion::cli
