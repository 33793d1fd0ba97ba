#pragma once

// The checker's cache on disk. Entries are whole or absent, and belong to one build of the rewriter.

#include <string>
#include <string_view>

namespace clarion::check::store {

/// Empty if there is no such entry.
std::string load(std::string_view subject, std::string_view key);

/// A failure costs only time later, and is ignored.
void save(std::string_view subject, std::string_view key, std::string_view value);

}  // namespace clarion::check::store
