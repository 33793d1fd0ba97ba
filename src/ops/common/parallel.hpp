#pragma once

#include <clarion/detail/host_memory.hpp>
#include <clarion/detail/threads.hpp>

#include <cstddef>
#include <future>
#include <memory>
#include <span>

namespace clarion::detail {

/// On a thread of its own; or, where none can be had, when the result is asked for.
template <class Work>
auto in_background(Work work) {
    return std::async(std::launch::async | std::launch::deferred, std::move(work));
}

/// An array whose memory is first touched by the threads that fill it. A vector would do that on one.
template <class T>
class UnfilledArray {
public:
    explicit UnfilledArray(std::size_t size = 0)
        : size_(size), elements_(std::make_unique_for_overwrite<Elements>(size)) {
        prefer_huge_pages(std::as_writable_bytes(all()));
    }

    [[nodiscard]] std::span<T> all() const { return {elements_.get(), size_}; }

private:
    using Elements = T[];  // NOLINT(*-avoid-c-arrays)

    std::size_t size_;
    std::unique_ptr<Elements> elements_;
};

}  // namespace clarion::detail
