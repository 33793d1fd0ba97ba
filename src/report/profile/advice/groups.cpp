#include <fmt/core.h>

#include <cmath>

#include "report/phrases.hpp"
#include "report/profile/advice/adviser.hpp"
#include "report/profile/units.hpp"

namespace clarion::report::profile {

namespace {

/// What a CPU's core spends on starting a group, and on the scalar code that a small one gets.
constexpr double cpu_time_for_group = 16;
constexpr double cpu_lanes = 16;

/// A launch that is shorter gains little from more of the device.
constexpr Nanoseconds shortest_narrow_launch = 100'000;

struct Grouping {
    double size = 1;
    double count = 1;
};

double lanes_of(const Shape& shape) {
    return std::max(static_cast<double>(shape.lanes), 1.0);
}

/// Where the driver chooses, the largest groups that it could.
Grouping grouping_of(const Shape& shape) {
    Grouping groups;
    for (std::size_t axis = 0; axis < shape.dimensions; ++axis) {
        const std::uint64_t items = std::max<std::uint64_t>(shape.global[axis], 1);
        std::uint64_t size = shape.group[axis];
        if (size == 0) {
            const auto room =
                static_cast<std::uint64_t>(static_cast<double>(shape.largest_group) / groups.size);
            size = std::clamp<std::uint64_t>(room, 1, std::min<std::uint64_t>(items, 1 << 16));
            while (items % size != 0 && !shape.groups_may_be_uneven) --size;
        }
        groups.size *= static_cast<double>(size);
        groups.count *= std::ceil(static_cast<double>(items) / static_cast<double>(size));
    }
    return groups;
}

Nanoseconds lost_to_small_groups(const Launches& launches, const QueueSeen& device) {
    const Grouping groups = grouping_of(launches.shape);
    const double lanes = device.is_cpu ? cpu_lanes : lanes_of(launches.shape);
    const double used = groups.size / (std::ceil(groups.size / lanes) * lanes);
    // With few groups, larger ones would leave compute units empty instead.
    if (used > 2.0 / 3 || groups.count < 4.0 * device.compute_units ||
        (device.is_cpu && groups.size >= lanes))
        return 0;
    const double most = static_cast<double>(launches.device_time) * (1 - used);
    const double starts =
        static_cast<double>(launches.count) * groups.count / std::max(device.compute_units, 1U);
    return static_cast<Nanoseconds>(device.is_cpu ? std::min(most, starts * cpu_time_for_group) : most);
}

/// A GPU's driver that may choose makes groups of a warp at the least.
double busy_units(const Shape& shape, const QueueSeen& device) {
    const Grouping groups = grouping_of(shape);
    return shape.group[0] != 0
               ? groups.count
               : std::ceil(groups.count * groups.size / (device.is_cpu ? 1 : lanes_of(shape)));
}

Nanoseconds lost_to_few_groups(const Launches& launches, const QueueSeen& device) {
    const double used = busy_units(launches.shape, device) / std::max(device.compute_units, 1U);
    if (used > 0.5 ||
        launches.device_time < static_cast<Nanoseconds>(launches.count) * shortest_narrow_launch)
        return 0;
    return static_cast<Nanoseconds>(static_cast<double>(launches.device_time) * (1 - used));
}

Tallies tally_of(const Recording& recording, Nanoseconds (*lost)(const Launches&, const QueueSeen&)) {
    Tallies tallies;
    for (Index index = 0; index < recording.launches.size(); ++index) {
        const Launches& launches = recording.launches[index];
        const Nanoseconds saving = lost(launches, recording.queues[launches.queue]);
        if (saving == 0) continue;
        Tally& tally = tallies[launches.line];
        tally.count += launches.count;
        if (saving > tally.time) std::tie(tally.time, tally.example) = std::pair(saving, index);
        tally.saving += saving;
    }
    return tallies;
}

}  // namespace

void advise_on_groups(Adviser& adviser) {
    const Recording& recording = adviser.recording;
    const auto launches_of = [](const Tally& tally, const HostLine& line) {
        return fmt::format("{} of '{}'", tally.count_of("launch", "launches"), line.command);
    };
    adviser.give(
        "group-size", tally_of(recording, lost_to_small_groups),
        [&](const Tally& tally, const HostLine& line) {
            const Shape& shape = recording.launches[tally.example].shape;
            const std::string size =
                counted(static_cast<std::uint64_t>(grouping_of(shape).size), "work-item", "work-items");
            const std::uint64_t better = std::min<std::uint64_t>(shape.largest_group, 256);
            if (shape.group[0] != 0) {
                return Wording{fmt::format("{} had groups of {}, which leave most lanes empty",
                                           launches_of(tally, line), size),
                               fmt::format("use groups of about {}", better)};
            }
            return Wording{
                fmt::format("{} had a range of {}, which divides into groups of {} at most",
                            launches_of(tally, line),
                            range_text(std::span(shape.global).first(shape.dimensions)), size),
                fmt::format("round the range up to groups of about {}, and have the extra work-items return",
                            better)};
        });
    adviser.give("group-size", tally_of(recording, lost_to_few_groups),
                 [&](const Tally& tally, const HostLine& line) {
                     const Launches& launches = recording.launches[tally.example];
                     return Wording{fmt::format("{} had groups for only {} of the device's {} compute units",
                                                launches_of(tally, line),
                                                busy_units(launches.shape, recording.queues[launches.queue]),
                                                recording.queues[launches.queue].compute_units),
                                    "spread the work over more groups, as by making the kernel's outer loop "
                                    "an axis of the range"};
                 });
}

}  // namespace clarion::report::profile
