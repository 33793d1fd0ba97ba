#pragma once

// The order that barriers, atomic operations and fences made in one launch, for one address space.

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace clarion::checks::races {

/// A point in a work-item's run; stamps.h has the terms. An event's step counts the event itself.
struct Moment {
    std::uint32_t item = 0;
    std::uint32_t group = 0;
    std::uint32_t epoch = 0;
    std::uint32_t turn = 0;
    std::uint32_t step = 0;
};

/// An atomic operation, or a fence. It began at the time that is its place among the events.
struct Event {
    Moment at;
    std::uint32_t sub_group = 0;  ///< Its first work-item.
    std::uint32_t sub_group_size = 0;
    std::pair<std::uint64_t, std::uint64_t> object;  ///< The group, for local memory, and the address.
    std::uint32_t end = 0;
    unsigned narrowing = 0;
    bool reads = false;
    bool writes = false;
    bool acquires = false;  ///< This address space.
    bool releases = false;
};

struct Question {
    Moment earlier;
    Moment later;
    bool earlier_is_event = false;  ///< It is the atomic write of its step.
};

enum class Answer { ordered, unordered, unknown };

/// Whether each earlier access happens before its later one through the events. Where operations overlapped
/// in time, they count as ordered. An answer is unknown once the searches have taken `patience` steps in all.
std::vector<Answer> happens_before(std::span<const Event> events, std::span<const Question> questions,
                                   std::uint64_t patience);

}  // namespace clarion::checks::races
