#pragma once

// A rehearsal finds out what the program would do next. It is a forked copy of the calling thread that can
// read files, and can change nothing outside itself. That guards against accidents, not against malice.

#include <string>
#include <string_view>

namespace clarion::intercept {

/// True only in the copy.
inline bool is_rehearsal = false;

/// Returns twice: in the copy, and then in the program with what the copy gave end_rehearsal(). That is empty
/// if it ended otherwise, took too long, or could not be confined.
std::string rehearse();

[[noreturn]] void end_rehearsal(std::string_view outcome = {});

}  // namespace clarion::intercept
