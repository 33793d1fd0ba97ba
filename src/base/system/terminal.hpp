#pragma once

// The standard streams of the command.

#include <cstddef>
#include <optional>
#include <string_view>

namespace clarion::base {

enum class Stream { output = 1, error = 2 };

/// Makes the streams pass bytes unchanged. What libraries write to `stderr` goes to `pass_on`, where the
/// system allows that. Call it before any thread starts.
void prepare_streams(void (*pass_on)(std::string_view));

bool is_terminal(Stream stream);

/// Whether standard error is a terminal that obeys ANSI colours.
bool shows_colours();

/// The columns of the terminal that standard error is, or 0 if it does not say. Nothing if it is none.
std::optional<std::size_t> terminal_width();

/// Throws a std::system_error if the text does not get there.
void write_output(std::string_view text);

/// With no buffer. Safe in a signal handler.
void write_error(std::string_view text);

}  // namespace clarion::base
