#pragma once

#include "checks/races/happens_before.hpp"

namespace clarion::checks::races {

/// A path leads from one node to another if the one happens before the other.
class OrderGraph {
public:
    using Node = std::uint32_t;
    using Edge = std::pair<Node, Node>;
    static constexpr Node none = UINT32_MAX;

    /// Where paths leave a moment or reach it: in its work-item, its sub-group, its group, and as an
    /// operation.
    using Ends = std::array<Node, 4>;

    explicit OrderGraph(std::span<const Event> events);

    [[nodiscard]] Ends after(const Moment& moment, bool is_event) const;
    [[nodiscard]] Ends before(const Moment& moment) const;
    [[nodiscard]] Node size() const { return size_; }
    [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }

private:
    /// A work-item with a step, a sub-group with an epoch and a turn, or a group with an epoch.
    using Time = std::pair<std::uint32_t, std::uint64_t>;
    enum Owner { item, sub_group, group };

    /// The events of one time, which all precede those of their owner's next.
    struct Phase {
        Time time;
        Node start = 0;
        Node end = 0;
    };

    [[nodiscard]] Time time_of(const Moment& moment, Owner owner) const;
    [[nodiscard]] Node operation_of(Node event) const { return event + static_cast<Node>(events_.size()); }
    void add_phases(Owner owner);
    [[nodiscard]] std::vector<Node> synchronising(unsigned narrowing, bool releases) const;
    void add_objects(unsigned narrowing);
    void add_release_sequence(std::span<const Node> sequence, unsigned narrowing,
                              const std::vector<Node>& releases, const std::vector<Node>& acquires);

    std::span<const Event> events_;  ///< Each is the node of its number, and has a second for its operation.
    Node size_ = 0;
    std::vector<Edge> edges_;
    std::array<std::vector<Phase>, 3> phases_;           ///< For each owner, by time.
    std::map<std::uint32_t, std::uint32_t> sub_groups_;  ///< The size of each that has an event.
};

}  // namespace clarion::checks::races
