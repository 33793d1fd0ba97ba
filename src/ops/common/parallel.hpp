#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <memory>
#include <span>
#include <thread>
#include <vector>

namespace clarion::detail {

inline std::size_t host_threads() {
    static const std::size_t count = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    return count;
}

/// On a thread of its own; or, where none can be had, when the result is asked for.
template <class Work>
auto in_background(Work work) {
    return std::async(std::launch::async | std::launch::deferred, std::move(work));
}

/// Calls `work(0)` on this thread and `work(1)` up to `work(count - 1)` in the background, and waits for all.
template <class Work>
void on_threads(std::size_t count, const Work& work) {
    std::vector<std::future<void>> others;
    for (std::size_t index = 1; index < count; ++index) {
        others.push_back(in_background([&work, index] { work(index); }));
    }
    work(std::size_t{0});
    for (auto& other : others) other.get();
}

/// An array whose memory is first touched by the threads that fill it. A vector would do that on one.
template <class T>
class UnfilledArray {
public:
    explicit UnfilledArray(std::size_t size = 0)
        : size_(size), elements_(std::make_unique_for_overwrite<Elements>(size)) {}

    [[nodiscard]] std::span<T> all() const { return {elements_.get(), size_}; }

private:
    using Elements = T[];  // NOLINT(*-avoid-c-arrays)

    std::size_t size_;
    std::unique_ptr<Elements> elements_;
};

/// Calls `work(begin, end)` on parts that cover 0 to `count`, on several threads if there are enough
/// items to pay for starting them. It is for light work: one core cannot keep a GPU supplied.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
    constexpr std::size_t least_part = 1 << 17;
    const std::size_t parts = std::clamp<std::size_t>(count / least_part, 1, host_threads());
    on_threads(parts, [&](std::size_t part) { work(count * part / parts, count * (part + 1) / parts); });
}

}  // namespace clarion::detail
