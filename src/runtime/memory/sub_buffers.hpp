#pragma once

#include <map>
#include <mutex>

#include "runtime/khronos.hpp"

namespace clarion::detail {

class Queue;

/// Whether anything but its maker holds it: a slice, another library, or in some drivers a pending command.
bool is_retained(cl_mem buffer);

/// The sub-buffers of one buffer. On PoCL they outlive their slices, since version 7 aborts if a pending
/// command frees one while its parent is in use.
class SubBuffers {
public:
    /// The caller must release it.
    [[nodiscard]] cl_mem retained(const Queue& queue, cl_mem parent, std::size_t offset, std::size_t size);

    [[nodiscard]] bool any_is_retained();

private:
    static constexpr std::size_t least_limit = 16;  // PoCL 7 visits them all for each command.

    std::mutex mutex_;
    std::map<std::pair<std::size_t, std::size_t>, cl::Buffer> made_;
    std::size_t limit_ = least_limit;
    bool is_migrated_ = false;
};

}  // namespace clarion::detail
