#pragma once

// The checker's entries in the store on disk. They belong to one build of the rewriter.

#include <string>
#include <string_view>

namespace clarion::instrumented::cache {

/// Empty if there is no such entry.
std::string load(std::string_view kind, std::string_view key);

/// A failure costs only time later, and is ignored.
void save(std::string_view kind, std::string_view key, std::string_view value);

}  // namespace clarion::instrumented::cache
