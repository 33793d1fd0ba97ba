#pragma once

#include <array>
#include <cstddef>

namespace clarion::channel {

/// Return addresses in the checked process, innermost first. Cheap to take and to keep: they become files
/// and lines only in the report.
struct CallStack {
    static constexpr std::size_t max_depth = 16;

    /// The program's calls that led here, without the layer's and the loader's own.
    static CallStack here();

    /// Equal for equal stacks.
    [[nodiscard]] std::size_t hash() const;

    std::array<void*, max_depth> addresses{};  ///< Null past the end.
};

}  // namespace clarion::channel
