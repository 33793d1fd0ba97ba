#include "runtime/memory/sub_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/program/drivers_cache.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

namespace {

cl_mem create_sub_buffer(cl_mem parent, std::size_t offset, std::size_t size) {
    const cl_buffer_region region{offset, size};
    cl_int status = CL_SUCCESS;
    cl_mem made = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    if (status != CL_SUCCESS) check(status, "clCreateSubBuffer", fmt::format("{} bytes at {}", size, offset));
    return made;
}

}  // namespace

bool is_retained(cl_mem buffer) {
    cl_uint owners = 0;
    clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof owners, &owners, nullptr);
    return owners != 1;
}

cl_mem SubBuffers::retained(const Queue& queue, cl_mem parent, std::size_t offset, std::size_t size) {
    const std::scoped_lock lock(mutex_);
    // NVIDIA 580 can crash at the release of overlapping sub-buffers whose parent was not yet on the device.
    if (queue.device().platform_name == "NVIDIA CUDA" && !std::exchange(is_migrated_, true)) {
        check(clEnqueueMigrateMemObjects(queue.handle(), 1, &parent, 0, 0, nullptr, nullptr),
              "clEnqueueMigrateMemObjects", "a buffer that is sliced");
    }
    if (!is_pocl(queue.device())) return create_sub_buffer(parent, offset, size);

    auto found = made_.find({offset, size});
    if (found == made_.end()) {
        if (made_.size() >= limit_) {
            std::erase_if(made_, [](const auto& entry) { return !is_retained(entry.second()); });
            limit_ = std::max(least_limit, 2 * made_.size());
        }
        found =
            made_.emplace(std::pair(offset, size), cl::Buffer(create_sub_buffer(parent, offset, size))).first;
    }
    clRetainMemObject(found->second());
    return found->second();
}

bool SubBuffers::any_is_retained() {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(made_, [](const auto& entry) { return is_retained(entry.second()); });
}

}  // namespace clarion::detail
