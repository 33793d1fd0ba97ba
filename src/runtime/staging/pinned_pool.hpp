#pragma once

#include <clarion/event.hpp>

#include <list>
#include <mutex>
#include <span>

#include "runtime/khronos.hpp"

namespace clarion::detail {

/// A buffer in the driver's own host memory, mapped for as long as it lives.
class PinnedRegion {
public:
    PinnedRegion(const Queue& queue, std::size_t size);
    PinnedRegion(const PinnedRegion&) = delete;
    PinnedRegion& operator=(const PinnedRegion&) = delete;
    ~PinnedRegion();

    std::span<std::byte> bytes;

private:
    const Queue& queue_;
    cl::Buffer buffer_;
};

/// A Context's pinned host memory, which a device reaches without the driver copying it first. It is kept
/// between calls, since pinning takes longer than the copy that it saves.
class PinnedPool {
public:
    /// Gives its memory back when it is dropped, by which time no command may be using that.
    class Loan {
    public:
        /// Of `wanted` bytes or more. While other threads hold much of the pool, it may be as little as
        /// `least`: nobody waits for memory.
        Loan(PinnedPool& pool, std::size_t wanted, std::size_t least);
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan();

        [[nodiscard]] std::span<std::byte> bytes() const { return region_.front().bytes; }

    private:
        PinnedPool& pool_;
        std::list<PinnedRegion> region_;  // Just one, which moves between lists without allocating.
    };

    explicit PinnedPool(Queue& owner) : owner_(owner) {}

private:
    Queue& owner_;
    std::mutex mutex_;
    std::list<PinnedRegion> idle_;  // The smallest first.
    std::size_t loans_ = 0;
};

}  // namespace clarion::detail
