#include "checks/races/order_graph.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace clarion::checks::races {

namespace {

using Node = OrderGraph::Node;

constexpr unsigned sub_group_narrowing = 2;

bool is_fence(const Event& event) {
    return !event.reads && !event.writes;
}

/// The events' numbers. Those with equal keys keep their order.
template <class Key>
std::vector<Node> sorted_by(std::span<const Event> events, Key key) {
    std::vector<Node> numbers(events.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::ranges::stable_sort(numbers, {}, [&](Node number) { return key(events[number]); });
    return numbers;
}

/// Calls `take` for each run of numbers whose events have one key.
template <class Key, class Take>
void for_each_run(std::span<const Event> events, Key key, Take take) {
    const std::vector<Node> numbers = sorted_by(events, key);
    for (auto first = numbers.begin(); first != numbers.end();) {
        const auto last = std::find_if(
            first, numbers.end(), [&](Node number) { return key(events[number]) != key(events[*first]); });
        take(std::span<const Node>(first, last));
        first = last;
    }
}

/// How many of an object's operations form its first release sequence. Another work-item's store ends one,
/// but only if it is sure to have come between its neighbours.
std::size_t sequence_length(std::span<const Event> events, std::span<const Node> operations,
                            const std::vector<Node>& releases) {
    std::set<std::uint32_t> releasers;
    std::uint32_t busy_until = 0;
    for (std::size_t index = 0; index < operations.size(); ++index) {
        const Event& event = events[operations[index]];
        const bool is_alone = busy_until <= operations[index] &&
                              (index + 1 == operations.size() || event.end <= operations[index + 1]);
        if (index > 0 && !event.reads && is_alone && !releasers.contains(event.at.item)) return index;
        if (releases[operations[index]] != OrderGraph::none) releasers.insert(event.at.item);
        busy_until = std::max(busy_until, event.end);
    }
    return operations.size();
}

}  // namespace

OrderGraph::OrderGraph(std::span<const Event> events)
    : events_(events), size_(2 * static_cast<Node>(events.size())) {
    std::set<unsigned> narrowings;
    for (const Event& event : events) {
        sub_groups_[event.sub_group] = event.sub_group_size;
        if (event.narrowing <= sub_group_narrowing) narrowings.insert(event.narrowing);
    }
    for (const Owner owner : {item, sub_group, group}) add_phases(owner);
    for (const unsigned narrowing : narrowings) add_objects(narrowing);
}

OrderGraph::Time OrderGraph::time_of(const Moment& moment, Owner owner) const {
    if (owner == item) return {moment.item, moment.step};
    if (owner == group) return {moment.group, moment.epoch};
    auto known = sub_groups_.upper_bound(moment.item);
    if (known == sub_groups_.begin()) return {none, 0};
    --known;
    return {moment.item - known->first < known->second ? known->first : none,
            std::uint64_t{moment.epoch} << 32U | moment.turn};
}

void OrderGraph::add_phases(Owner owner) {
    std::vector<Phase>& phases = phases_[owner];
    std::vector<Time> times;
    times.reserve(events_.size());
    for (const Event& event : events_) times.push_back(time_of(event.at, owner));
    const auto time = [&](const Event& event) { return times[&event - events_.data()]; };
    for_each_run(events_, time, [&](std::span<const Node> members) {
        Phase phase{times[members.front()], members.front(), members.front()};
        if (members.size() > 1) {
            phase.start = size_++;
            phase.end = size_++;
            for (const Node member : members)
                edges_.insert(edges_.end(), {{phase.start, member}, {member, phase.end}});
        }
        if (!phases.empty() && phases.back().time.first == phase.time.first)
            edges_.emplace_back(phases.back().end, phase.start);
        phases.push_back(phase);
    });
}

/// For each operation, what releases through it or acquires through it at that scope: itself, or its
/// work-item's nearest fence before or after it.
std::vector<Node> OrderGraph::synchronising(unsigned narrowing, bool releases) const {
    std::vector<Node> found(events_.size(), none);
    const auto item_of = [](const Event& event) { return event.at.item; };
    for_each_run(events_, item_of, [&](std::span<const Node> own) {
        Node fence = none;
        for (std::size_t index = 0; index < own.size(); ++index) {
            const Node number = own[releases ? index : own.size() - 1 - index];
            const Event& event = events_[number];
            if (event.narrowing > narrowing) continue;
            const bool orders = releases ? event.releases : event.acquires;
            if (is_fence(event) && orders) fence = number;
            if (releases ? event.writes : event.reads) found[number] = orders ? number : fence;
        }
    });
    return found;
}

void OrderGraph::add_objects(unsigned narrowing) {
    const std::vector<Node> releases = synchronising(narrowing, true);
    const std::vector<Node> acquires = synchronising(narrowing, false);
    const auto object_of = [](const Event& event) { return std::pair(is_fence(event), event.object); };
    for_each_run(events_, object_of, [&](std::span<const Node> operations) {
        if (is_fence(events_[operations.front()])) return;
        while (!operations.empty()) {
            const std::size_t length = sequence_length(events_, operations, releases);
            add_release_sequence(operations.first(length), narrowing, releases, acquires);
            operations = operations.subspan(length);
        }
    });
}

/// Within each instance of the scope the releases form a chain, and an acquire follows the last that began
/// before it ended.
void OrderGraph::add_release_sequence(std::span<const Node> sequence, unsigned narrowing,
                                      const std::vector<Node>& releases, const std::vector<Node>& acquires) {
    const auto instance_of = [&](const Event& event) {
        return std::array{0U, event.at.group, event.sub_group}[narrowing];
    };
    std::map<std::pair<std::uint32_t, Node>, Node> links;  // By instance and time.
    const auto link_before = [&](const Event& event, Node time) {
        const auto next = links.lower_bound({instance_of(event), time});
        return next != links.begin() && std::prev(next)->first.first == instance_of(event)
                   ? std::prev(next)->second
                   : none;
    };
    for (const Node number : sequence) {
        if (releases[number] == none) continue;
        const Node link = size_++;
        edges_.insert(edges_.end(), {{releases[number], link}, {operation_of(number), link}});
        if (const Node last = link_before(events_[number], number); last != none)
            edges_.emplace_back(last, link);
        links[{instance_of(events_[number]), number}] = link;
    }
    for (const Node number : sequence) {
        const Node link = acquires[number] != none ? link_before(events_[number], events_[number].end) : none;
        if (link != none) edges_.emplace_back(link, acquires[number]);
    }
}

OrderGraph::Ends OrderGraph::after(const Moment& moment, bool is_event) const {
    Ends ends{none, none, none, none};
    for (const Owner owner : {item, sub_group, group}) {
        const Time time = time_of(moment, owner);
        const auto next = std::ranges::upper_bound(phases_[owner], time, {}, &Phase::time);
        if (next != phases_[owner].end() && next->time.first == time.first) ends[owner] = next->start;
        if (owner == item && is_event && next != phases_[item].begin() && std::prev(next)->time == time)
            ends.back() = operation_of(std::prev(next)->start);
    }
    return ends;
}

OrderGraph::Ends OrderGraph::before(const Moment& moment) const {
    Ends ends{none, none, none, none};
    for (const Owner owner : {item, sub_group, group}) {
        Time time = time_of(moment, owner);
        if (owner == item) ++time.second;
        const auto next = std::ranges::lower_bound(phases_[owner], time, {}, &Phase::time);
        if (next != phases_[owner].begin() && std::prev(next)->time.first == time.first)
            ends[owner] = std::prev(next)->end;
    }
    return ends;
}

}  // namespace clarion::checks::races
