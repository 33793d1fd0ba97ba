#pragma once

#include <array>
#include <cstddef>

#include "channel/python_stack.hpp"

namespace clarion::channel {

/// Return addresses in the checked process, innermost first. Cheap to take and to keep: they become files
/// and lines only in the report.
struct CallStack {
    static constexpr std::size_t max_depth = 16;

    /// The program's calls that led here, without the layer's and the loader's own.
    static CallStack here();

    /// Equal for equal stacks.
    [[nodiscard]] std::size_t hash() const;
    bool operator==(const CallStack&) const = default;

    std::array<void*, max_depth> addresses{};  ///< Null past the end.
    const PythonStack* python =
        nullptr;                   ///< Where Python led here, it takes the place of the interpreter's frames.
    bool is_from_library = false;  ///< Clarion's own library made the call.
};

}  // namespace clarion::channel
