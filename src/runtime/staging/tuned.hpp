#pragma once

// Temporary: constants that are being swept.

#include <cstdlib>

namespace clarion::detail {

inline std::size_t tuned(const char* name, std::size_t otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtoull(text, nullptr, 10) : otherwise;
}

}  // namespace clarion::detail
