#include "report/profile/lanes.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

namespace clarion::report::profile {

namespace {

template <class T>
using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

Interval not_before(Nanoseconds earliest, const Interval& time) {
    const Nanoseconds start = std::max(time.start, earliest);
    return {start, start + std::max<Nanoseconds>(time.length(), 1)};
}

/// Each slice takes the first of its track's lanes that is free when it starts.
template <class Slice, class TimeOf>
std::vector<Lane> packed_in_lanes(const std::deque<Slice>& slices, Index Slice::*track_of, std::size_t tracks,
                                  TimeOf time_of) {
    std::vector<std::vector<std::pair<Nanoseconds, Index>>> starts(tracks);
    for (Index index = 0; const Slice& slice : slices)
        starts[slice.*track_of].emplace_back(time_of(slice).start, index++);

    std::vector<Lane> lanes;
    for (Index track = 0; track < tracks; ++track) {
        auto in_order = std::move(starts[track]);
        if (!std::ranges::is_sorted(in_order)) std::ranges::sort(in_order);
        const std::size_t first = lanes.size();
        MinHeap<Index> free;
        MinHeap<std::pair<Nanoseconds, Index>> busy_until;
        for (const auto& [start, index] : in_order) {
            for (; !busy_until.empty() && busy_until.top().first <= start; busy_until.pop())
                free.push(busy_until.top().second);
            if (free.empty()) {
                const auto added = static_cast<Index>(lanes.size() - first);
                lanes.push_back({track, added});
                free.push(added);
            }
            lanes[first + free.top()].slices.push_back(index);
            busy_until.emplace(time_of(slices[index]).end, free.top());
            free.pop();
        }
    }
    return lanes;
}

}  // namespace

Interval drawn_time(const Call& call) {
    return not_before(0, call.time);
}

Interval drawn_time(const Command& command, const Profile& profile) {
    return not_before(drawn_time(profile.calls[command.call]).start + 1, command.time);
}

std::vector<Lane> call_lanes(const Profile& profile) {
    return packed_in_lanes(profile.calls, &Call::thread, profile.threads.size(),
                           [](const Call& call) { return drawn_time(call); });
}

std::vector<Lane> command_lanes(const Profile& profile) {
    return packed_in_lanes(profile.commands, &Command::queue, profile.queues.size(),
                           [&](const Command& command) { return drawn_time(command, profile); });
}

}  // namespace clarion::report::profile
