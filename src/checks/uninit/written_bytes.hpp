#pragma once

#include <algorithm>
#include <map>
#include <mutex>

#include "instrumented/shadow_memory.hpp"

namespace clarion::checks::uninit {

using instrumented::Owned;

/// Which bytes of a buffer anything has written. The host's writes are kept as ranges. Kernels mark a map on
/// the device, which is made at the first launch and dropped once the host has written everything.
///
/// The map has two bytes for each word of four, and either may have the bit of a written byte. Kernels set
/// both. The host can only overwrite, so for a part of a word it takes the second alone.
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

    /// Null if there is nothing to look for. Throws Uncheckable.
    Owned<cl_mem> map_for(const instrumented::Launch& launch, instrumented::Setup& setup) {
        const std::lock_guard lock(mutex_);
        if (is_whole_) return nullptr;
        // Each would work on a copy of the map, and one's marks could be lost.
        if (map_ && launch.device != device_)
            throw instrumented::Uncheckable("it is used on several devices");
        if (!map_) make_map(launch);
        if (launch.queue != queue_) {
            cl_event cleared = cleared_.get();
            instrumented::require(
                intercept::driver.clEnqueueBarrierWithWaitList(launch.queue, 1, &cleared, nullptr),
                "clEnqueueBarrierWithWaitList");
        }
        // Only an earlier launch of the same queue is sure to have brought its marks by now.
        const bool follows = launch.is_in_order && launch.queue == queue_;
        for (const auto& [begin, end] : follows ? unmarked_ : by_host_) mark(launch, setup, begin, end);
        unmarked_.clear();
        queue_ = launch.queue;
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

    /// It is cleared where none of the program's commands can hold that up.
    void make_map(const instrumented::Launch& launch) {
        const std::size_t size = (size_ + 31) / 32 * 16;
        Owned<cl_mem> map = launch.context->buffer(size);
        cl_command_queue queue = launch.context->own_queue(launch.device);
        cl_event cleared = nullptr;
        instrumented::queue_fill(queue, map.get(), 0, size, 0, &cleared);
        cleared_.reset(cleared);
        instrumented::require(intercept::driver.clFlush(queue), "clFlush");
        map_ = std::move(map);
        device_ = launch.device;
    }

    /// A bit for each byte of the word.
    [[nodiscard]] unsigned char written_by_host(std::size_t word) const {
        unsigned bits = 0;
        for (std::size_t byte = 4 * word; byte < 4 * word + 4; ++byte) {
            const auto next = by_host_.upper_bound(byte);
            if (next != by_host_.begin() && std::prev(next)->second > byte) bits |= 1U << byte % 4;
        }
        return static_cast<unsigned char>(bits);
    }

    void mark(const instrumented::Launch& launch, instrumented::Setup& setup, std::size_t begin,
              std::size_t end) {
        const auto mark_part = [&](std::size_t word) {
            instrumented::fill_before(launch, setup, map_.get(), 2 * word + 1, 1, written_by_host(word));
        };
        const std::size_t first = (begin + 3) / 4;
        const std::size_t last = end / 4;
        if (begin % 4 != 0) mark_part(begin / 4);
        if (first < last)
            instrumented::fill_before(launch, setup, map_.get(), 2 * first, 2 * (last - first), 0xff);
        if (end % 4 != 0 && last >= first) mark_part(last);
    }

    std::size_t size_;
    std::mutex mutex_;
    bool is_whole_ = false;
    Ranges by_host_;
    Ranges unmarked_;  ///< Those not yet in the map.
    Owned<cl_mem> map_;
    Owned<cl_event> cleared_;
    cl_device_id device_ = nullptr;
    cl_command_queue queue_ = nullptr;  ///< Of the latest launch.
};

}  // namespace clarion::checks::uninit
