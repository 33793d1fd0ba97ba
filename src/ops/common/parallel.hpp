#pragma once

#include <clarion/detail/host_memory.hpp>
#include <clarion/detail/threads.hpp>

#include <algorithm>
#include <cstddef>
#include <future>
#include <memory>
#include <span>
#include <vector>

namespace clarion::detail {

/// On a thread of its own; or, where none can be had, when the result is asked for.
template <class Work>
auto in_background(Work work) {
    return std::async(std::launch::async | std::launch::deferred, std::move(work));
}

template <class Work>
void on_threads(std::size_t count, const Work& work) {
    for_each_task(count, std::cref(work));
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

/// Calls `work(begin, end)` on parts that cover 0 to `count`, on several threads if there are enough
/// items to pay for waking them. It is for light work: one core cannot keep a GPU supplied.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
    constexpr std::size_t least_part = 1 << 17;
    const std::size_t parts = std::clamp<std::size_t>(count / least_part, 1, host_threads());
    for_each_task(parts, [&](std::size_t part) { work(count * part / parts, count * (part + 1) / parts); });
}

}  // namespace clarion::detail
