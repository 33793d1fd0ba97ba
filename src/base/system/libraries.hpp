#pragma once

#include <filesystem>
#include <string>

namespace clarion::base {

/// Loads a shared library for good, and gives one of its symbols. Null, with the system's `reason`, if it
/// cannot.
void* load_symbol(const std::filesystem::path& library, const char* name, std::string& reason);

}  // namespace clarion::base
