#include "runtime/memory/sub_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clarion::detail {

bool is_retained(cl_mem buffer) {
    cl_uint owners = 0;
    clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof owners, &owners, nullptr);
    return owners != 1;
}

cl_mem SubBuffers::retained(cl_mem parent, std::size_t offset, std::size_t size) {
    const std::scoped_lock lock(mutex_);
    auto found = made_.find({offset, size});
    if (found == made_.end()) {
        if (made_.size() >= limit_) {
            std::erase_if(made_, [](const auto& entry) { return !is_retained(entry.second()); });
            limit_ = std::max(least_limit, 2 * made_.size());
        }
        const cl_buffer_region region{offset, size};
        cl_int status = CL_SUCCESS;
        cl::Buffer made(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
        if (status != CL_SUCCESS)
            check(status, "clCreateSubBuffer", fmt::format("{} bytes at {}", size, offset));
        found = made_.emplace(std::pair(offset, size), std::move(made)).first;
    }
    clRetainMemObject(found->second());
    return found->second();
}

bool SubBuffers::any_is_retained() {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(made_, [](const auto& entry) { return is_retained(entry.second()); });
}

}  // namespace clarion::detail
