#pragma once

#include <string>

namespace clarion::detail {

/// NVIDIA's logs ignore the #line in front of every source. This gives them its name and numbering.
std::string with_source_locations(const std::string& log, const std::string& name);

/// The first error of a compiler's log with its source line and a caret, as lines to append to a message.
/// The line comes from `text` if the log calls the file `name`, else from disk. Empty if there is none.
std::string quote_offending_line(const std::string& log, const std::string& name, const std::string& text);

}  // namespace clarion::detail
