#pragma once

#include <string>

namespace clarion::detail {

/// The text as the driver gets it, so that logs call it "source" and not by a temporary file's name.
std::string with_line_directive(const std::string& text);

/// The first error of a compiler's log with its line, from `text` or a file, and a caret: lines to append to
/// a message. Empty if there is none.
std::string quote_offending_line(const std::string& log, const std::string& text);

}  // namespace clarion::detail
