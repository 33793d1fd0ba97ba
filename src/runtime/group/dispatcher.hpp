#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace clarion::detail::scheduling {

/// One bit for each member of a group.
using DeviceSet = std::uint64_t;

constexpr DeviceSet only(std::size_t member) {
    return DeviceSet{1} << member;
}

constexpr bool has(DeviceSet set, std::size_t member) {
    return (set & only(member)) != 0;
}

struct Workload {
    std::size_t count = 0;
    std::size_t granularity = 1;
    std::size_t overhead = 0;

    [[nodiscard]] double work(std::size_t items) const {
        return static_cast<double>(items) + static_cast<double>(overhead);
    }

    /// The nearest whole number of granules, at least one, and no more than the job.
    [[nodiscard]] std::size_t rounded(double items) const;

    /// The small part that measures a device of unknown speed.
    [[nodiscard]] std::size_t probe() const { return rounded(static_cast<double>(count) / 1024); }
};

/// A device's throughput over its latest parts. Latency is not told apart, so a small part understates it,
/// and a share that follows it grows to the right size from below.
struct Speed {
    double work = 0;
    double seconds = 0;
    bool warm = false;  ///< It has done a part. Drivers compile and allocate during the first.

    void add(double part_work, double part_seconds);
    [[nodiscard]] bool known() const { return work > 0; }
    [[nodiscard]] double rate() const { return known() ? work / seconds : 0; }
};

enum class Role {
    active,
    if_long,  ///< Becomes active if the job proves long enough to hide its set-up.
    standby,  ///< Becomes active when every active device has failed.
    failed
};

struct Items {
    std::size_t first = 0;
    std::size_t count = 0;
};

struct Member {
    std::size_t index = 0;
    /// Until it is measured: how many times slower than the likeliest device it may be. 1 for the same model.
    double worst_slowdown = 1;
    Speed speed{};
    Role role = Role::standby;
    double fixed_share = 0;  ///< If any member has one, speeds are ignored.

    // In this call.
    std::optional<Items> part{};
    double started = 0;
    bool worked = false;
};

/// Hands out the items of one call in proportion to the devices' speeds, and a failed part again. It touches
/// no device and no clock: the caller gives the time, in seconds.
class Dispatcher {
public:
    struct Assignment {
        std::size_t member;
        Items items;
    };

    /// `members` come fastest first.
    Dispatcher(const Workload& workload, std::vector<Member> members);

    /// The parts to start now. Ask at the start, and after each finish() and fail().
    std::vector<Assignment> assign(double now);

    /// `built` says that the time includes making a program.
    void finish(std::size_t member, double now, bool built);
    void fail(std::size_t member);

    [[nodiscard]] bool busy() const;
    [[nodiscard]] bool complete() const { return queue_.empty() && !busy(); }
    [[nodiscard]] const std::vector<Member>& members() const { return members_; }
    [[nodiscard]] const Workload& workload() const { return workload_; }

    /// Whether the same devices would take as long again: none was set up, first measured or failed.
    [[nodiscard]] bool typical() const { return typical_; }

private:
    [[nodiscard]] std::size_t count_of(Role role) const;
    [[nodiscard]] std::size_t remaining() const;
    void keep_one_active();
    void add_devices_to_long_job();
    void drop_devices_that_interfere();
    [[nodiscard]] std::size_t fixed_part(const Member& member) const;
    [[nodiscard]] std::size_t measured_part(const Member& member, double now) const;

    Workload workload_;
    std::vector<Member> members_;
    std::vector<Items> queue_;  // The next is at the back.
    bool fixed_;
    bool typical_ = true;
    double rate_alone_ = 0;  // Of the first member, if others joined it during this call.
};

}  // namespace clarion::detail::scheduling
