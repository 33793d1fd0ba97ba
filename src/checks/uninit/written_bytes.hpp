#pragma once

#include <algorithm>
#include <map>
#include <mutex>

#include "instrumented/context.hpp"

namespace clarion::checks::uninit {

using instrumented::Owned;

/// Which bytes of a buffer anything has written. The host's writes are kept as ranges. Kernels mark a map on
/// the device, a byte for each byte, which is made at the first launch and dropped once the host has written
/// everything.
class WrittenBytes {
public:
    explicit WrittenBytes(std::size_t size) : size_(size) {}

    void add(std::size_t begin, std::size_t end) {
        const std::lock_guard lock(mutex_);
        if (begin >= end || !join(by_host_, begin, end)) return;
        join(unmarked_, begin, end);
        is_whole_ = by_host_.begin()->first == 0 && by_host_.begin()->second >= size_;
        if (is_whole_) map_.reset();
    }

    void add_all() { add(0, size_); }
    [[nodiscard]] bool is_whole() {
        const std::lock_guard lock(mutex_);
        return is_whole_;
    }

    /// Null if there is nothing to look for. The map is up to date once the context's own queue has caught
    /// up. Throws Uncheckable.
    Owned<cl_mem> map_for(instrumented::Context& context, cl_device_id device) {
        const std::lock_guard lock(mutex_);
        if (is_whole_) return nullptr;
        // Each would work on a copy of the map, and one's marks could be lost.
        if (map_ && device != device_) throw instrumented::Uncheckable("it is used on several devices");
        if (!map_) {
            Owned<cl_mem> map = context.buffer(size_);
            context.fill(device, map.get(), 0, size_, 0);
            map_ = std::move(map);
            device_ = device;
        }
        for (const auto& [begin, end] : unmarked_) context.fill(device, map_.get(), begin, end - begin, 0xff);
        unmarked_.clear();
        intercept::driver.clRetainMemObject(map_.get());
        return Owned<cl_mem>(map_.get());
    }

private:
    using Ranges = std::map<std::size_t, std::size_t>;  ///< From begin to end. None touches another.

    /// False if the ranges held it already.
    static bool join(Ranges& ranges, std::size_t begin, std::size_t end) {
        auto next = ranges.upper_bound(begin);
        if (next != ranges.begin() && std::prev(next)->second >= begin) {
            if ((--next)->second >= end) return false;
            begin = next->first;
        }
        for (; next != ranges.end() && next->first <= end; next = ranges.erase(next))
            end = std::max(end, next->second);
        ranges.emplace_hint(next, begin, end);
        return true;
    }

    std::size_t size_;
    std::mutex mutex_;
    bool is_whole_ = false;
    Ranges by_host_;
    Ranges unmarked_;  ///< Those not yet in the map.
    Owned<cl_mem> map_;
    cl_device_id device_ = nullptr;
};

}  // namespace clarion::checks::uninit
