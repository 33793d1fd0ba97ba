#pragma once

#include <map>
#include <mutex>

#include "runtime/khronos.hpp"

namespace clarion::detail {

/// Whether anything but its maker holds it: a slice, another library, or in some drivers a pending command.
bool is_retained(cl_mem buffer);

/// The sub-buffers of one buffer. They outlive their slices, since PoCL 7 aborts if a pending command frees
/// one while its parent is in use. That also spares a loop from making them again.
class SubBuffers {
public:
    /// The caller must release it.
    [[nodiscard]] cl_mem retained(cl_mem parent, std::size_t offset, std::size_t size);

    [[nodiscard]] bool any_is_retained();

private:
    static constexpr std::size_t least_limit = 16;  // PoCL 7 visits them all for each command.

    std::mutex mutex_;
    std::map<std::pair<std::size_t, std::size_t>, cl::Buffer> made_;
    std::size_t limit_ = least_limit;
};

}  // namespace clarion::detail
