#include "runtime/staging/pinned_pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "runtime/queue.hpp"

namespace clarion::detail {

namespace {

/// Both directions of two calls, which are enough to fill the link.
constexpr std::size_t most_full_loans = 4;
constexpr std::size_t most_regions_kept = 16;

}  // namespace

PinnedRegion::PinnedRegion(const Queue& queue, std::size_t size) : queue_(queue) {
    const auto require = [&](cl_int status, std::string_view call) {
        if (status != CL_SUCCESS) queue.fail(status, call, fmt::format("{} bytes of pinned memory", size));
    };
    cl_int status = CL_SUCCESS;
    buffer_ = cl::Buffer(queue.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, nullptr, &status);
    require(status, "clCreateBuffer");
    void* host = clEnqueueMapBuffer(queue.handle(), buffer_(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                    size, 0, nullptr, nullptr, &status);
    require(status, "clEnqueueMapBuffer");
    bytes = {static_cast<std::byte*>(host), size};
}

PinnedRegion::~PinnedRegion() {
    clEnqueueUnmapMemObject(queue_.handle(), buffer_(), bytes.data(), 0, nullptr, nullptr);
    if (!queue_.is_adopted()) clFinish(queue_.handle());  // As the Queue does at its end.
}

PinnedPool::Loan::Loan(PinnedPool& pool, std::size_t wanted, std::size_t least) : pool_(pool) {
    std::unique_lock lock(pool.mutex_);
    const std::size_t size = pool.loans_ < most_full_loans ? wanted : least;
    auto found =
        std::ranges::find_if(pool.idle_, [&](const PinnedRegion& idle) { return idle.bytes.size() >= size; });
    // One that is too small makes way for the new one.
    if (found == pool.idle_.end() && !pool.idle_.empty()) --found;
    if (found != pool.idle_.end()) region_.splice(region_.end(), pool.idle_, found);
    ++pool.loans_;
    lock.unlock();
    if (!region_.empty() && bytes().size() >= size) return;
    try {
        region_.clear();
        region_.emplace_back(pool.owner_, std::bit_ceil(size));
    } catch (...) {
        lock.lock();
        --pool.loans_;
        throw;
    }
}

PinnedPool::Loan::~Loan() {
    const std::scoped_lock lock(pool_.mutex_);
    --pool_.loans_;
    if (pool_.idle_.size() == most_regions_kept) return;
    pool_.idle_.merge(region_, [](const PinnedRegion& a, const PinnedRegion& b) {
        return a.bytes.size() < b.bytes.size();
    });
}

}  // namespace clarion::detail
