#include "tools/profile/history.hpp"

#include "channel/event_log.hpp"
#include "tools/profile/digest.hpp"

namespace clarion::tools::profile {

using namespace intercept;

namespace {

/// Beyond them, a buffer's earlier transfers are forgotten.
constexpr std::size_t most_regions = 4096;

/// It advances with each transfer.
std::atomic<std::uint64_t> current_tick = 0;
std::atomic<std::uint64_t> all_used = 0;

}  // namespace

Footing footing_of(const MemoryUse& use) {
    const Memory& memory = *use.memory();
    if (use.shape == MemoryUse::Shape::span)
        return {{memory.offset + use.origin[0], memory.offset + use.end()}};
    if (memory.is_image() && use.region == memory.pixels) return {memory.extent()};
    std::uint64_t layout = mix(use.row_pitch, use.slice_pitch);
    for (std::size_t axis = 0; axis < 3; ++axis)
        layout = mix(mix(layout, use.origin[axis]), use.region[axis]);
    if (memory.is_image()) return {memory.extent(), layout};
    const std::size_t first = use.origin[2] * use.slice_pitch + use.origin[1] * use.row_pitch + use.origin[0];
    return {{memory.offset + first, memory.offset + use.end()}, layout};
}

void History::mark_used(bool is_written) {
    read_.store(current_tick, std::memory_order_relaxed);
    if (is_written) written_.store(current_tick, std::memory_order_relaxed);
}

void History::mark_all_used() {
    all_used = current_tick.load();
}

Region* History::region_at(const Footing& footing) {
    const auto found = regions_.find(footing.extent.begin);
    if (found == regions_.end()) return nullptr;
    const Footing& known = found->second.footing;
    return known.extent.end == footing.extent.end && known.layout == footing.layout ? &found->second
                                                                                    : nullptr;
}

bool History::may_have_changed(const Region& region) const {
    return written_ >= region.tick || all_used >= region.tick;
}

void History::add(Region region) {
    overwrite(region.footing);
    if (regions_.size() >= most_regions) regions_.clear();
    region.tick = ++current_tick;
    regions_.emplace(region.footing.extent.begin, region);
}

void History::overwrite(const Footing& footing) {
    const Extent& extent = footing.extent;
    const Region* same = region_at(footing);
    auto next = regions_.lower_bound(extent.begin);
    if (next != regions_.begin() && std::prev(next)->second.footing.extent.overlaps(extent)) --next;
    for (; next != regions_.end() && next->first < extent.end; next = regions_.erase(next)) {
        const Extent& earlier = next->second.footing.extent;
        const bool is_covered =
            footing.layout == 0 && extent.begin <= earlier.begin && earlier.end <= extent.end;
        if (is_covered || &next->second == same) log_if_unread(next->second);
    }
}

void History::end() {
    for (const auto& [start, region] : regions_) log_if_unread(region);
    regions_.clear();
}

void History::log_if_unread(const Region& region) const {
    using channel::profile::Wasted;
    if (region.is_upload && read_ < region.tick && all_used < region.tick)
        channel::event_log::append(Wasted{Wasted::Why::unread, region.call});
}

}  // namespace clarion::tools::profile
