#pragma once

#include <cstdlib>
#include <string>

namespace clarion::base {

/// An environment variable, in UTF-8 on Windows; empty where it is not set.
#ifdef _WIN32
std::string environment(const char* name);
#else
inline std::string environment(const char* name) {  // Inline, for the tools that link nothing of base.
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}
#endif

}  // namespace clarion::base
