#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace clarion::detail::shepard {

/// Calls `work(begin, end)` on parts that cover 0 to `count`, on several threads if there are enough
/// targets to pay for starting them. One core moves targets more slowly than a GPU interpolates them.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
    constexpr std::size_t least_part = 1 << 17;
    static const std::size_t most_parts = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    const std::size_t parts = std::clamp<std::size_t>(count / least_part, 1, most_parts);
    const auto run_part = [&](std::size_t part) { work(count * part / parts, count * (part + 1) / parts); };

    std::vector<std::future<void>> others;
    for (std::size_t part = 1; part < parts; ++part) {
        others.push_back(std::async(std::launch::async | std::launch::deferred, run_part, part));
    }
    run_part(0);
    for (auto& other : others) other.get();
}

}  // namespace clarion::detail::shepard
