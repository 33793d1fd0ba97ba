#include "checks/uninit/written_bytes.hpp"

namespace clarion::checks::uninit {

/// False if the ranges held it already.
bool WrittenBytes::join(Ranges& ranges, std::size_t begin, std::size_t end) {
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

void WrittenBytes::add(std::size_t begin, std::size_t end) {
    const std::lock_guard lock(mutex_);
    if (begin >= end || !join(by_host_, begin, end)) return;
    join(unmarked_, begin, end);
    is_whole_ = by_host_.begin()->first == 0 && by_host_.begin()->second >= size_;
    if (is_whole_) map_.reset();
}

bool WrittenBytes::is_whole() {
    const std::lock_guard lock(mutex_);
    return is_whole_;
}

Owned<cl_mem> WrittenBytes::map_for(instrumented::Context& context, cl_device_id device) {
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

}  // namespace clarion::checks::uninit
