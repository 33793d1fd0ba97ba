#pragma once

// What `clarion profile` logs in a process. A process numbers its calls, its commands and its queues from 0,
// in the order of their events. Times are those of channel::now(), unless they are a device's.

#include <array>
#include <cstdint>
#include <limits>

namespace clarion::channel::profile {

using Index = std::uint32_t;
constexpr Index none = std::numeric_limits<Index>::max();

/// What an instant of the run is put down to. Where several hold at once, the first counts.
enum class Category : std::uint8_t {
    kernels,    ///< A device runs one.
    transfers,  ///< A device moves data, or a new buffer is given its contents.
    profiler,   ///< Its own hashing and counting, which is no part of the program's time.
    builds,
    setup,  ///< Drivers start; contexts, queues and memory are made or released.
    waits,  ///< The host queues a command or waits for one, and yet no device runs any.
    idle,   ///< No device runs anything, and the host is outside OpenCL.
};

/// The first event of a process. The text is its program's name.
struct Started {
    static constexpr std::uint32_t type = 1;

    int process = 0;
};

/// A place that calls one function. The text is the function, a zero, the name of the kernel or transfer that
/// it queues, a zero, and journal::encoded_stack().
struct SiteSeen {
    static constexpr std::uint32_t type = 2;

    Index site = 0;
    Category category = Category::setup;  ///< Of its commands, if it queues any.
};

/// The text is the device's name.
struct QueueSeen {
    static constexpr std::uint32_t type = 3;

    std::uint32_t compute_units = 1;
    bool is_cpu = false;
    bool shares_host_memory = false;
    bool is_in_order = true;
};

/// How a site launches its kernel from now on.
struct Shape {
    static constexpr std::uint32_t type = 4;

    Index site = 0;
    std::uint32_t program = 0;
    std::uint32_t dimensions = 0;
    std::uint64_t lanes = 1;  ///< The multiple that the driver prefers for a group's size.
    std::array<std::uint64_t, 3> global{1, 1, 1};
    std::array<std::uint64_t, 3> group{};  ///< Zeros where the driver chooses.
    std::uint64_t largest_group = 0;
    std::uint64_t local_memory = 0;
    std::uint64_t private_memory = 0;
    bool groups_may_be_uneven = false;
};

/// The time that a call spent in the driver.
struct Called {
    static constexpr std::uint32_t type = 5;

    std::int64_t start = 0;
    std::int64_t end = 0;
    Index site = none;  ///< None for the profiler's own work.
    int thread = 0;
};

struct CommandTraits {
    bool is_timed : 1 = true;  ///< If so, Ended follows.
    bool is_blocking : 1 = false;
    bool is_pinned : 1 = false;      ///< Its host memory is a mapped CL_MEM_ALLOC_HOST_PTR buffer.
    bool concerns_host : 1 = false;  ///< The host may need its end: for its memory, or for another queue.
};

/// A call that queued a kernel or a transfer.
struct Queued {
    static constexpr std::uint32_t type = 6;

    Called call;
    std::uint64_t bytes = 0;
    std::uint64_t launch = 0;  ///< As intercept::Launch::number.
    Index queue = 0;
    std::uint32_t new_memory = 0;    ///< An object that no earlier command used, or 0.
    std::uint32_t assumed_time = 0;  ///< Of one that is not timed.
    CommandTraits traits;
};

/// A command's times, on its device's clock.
struct Ended {
    static constexpr std::uint32_t type = 7;

    Index command = 0;
    std::uint64_t queued = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

enum class ObjectKind : std::uint8_t { program, context, memory };

/// A call that was spent on an object: on a program or its kernels, a context or its queues, or memory.
struct SpentOn {
    static constexpr std::uint32_t type = 8;
    enum class Step : std::uint8_t { made, released, other };

    Called call;
    std::uint32_t object = 0;  ///< Unique in its process, and not 0.
    ObjectKind kind{};
    Step step = Step::other;
    std::uint64_t recipe = 0;   ///< Equal for objects that could stand in for each other; 0 if none could.
    std::uint64_t size = 0;     ///< Of memory.
    bool is_copied_in = false;  ///< The call gave the memory its contents.
    std::uint64_t page_faults = 0;  ///< Of the process so far; 0 unless the memory is large.
};

/// A call whose transfer was not needed.
struct Wasted {
    static constexpr std::uint32_t type = 9;
    enum class Why : std::uint8_t {
        repeated,
        round_trip,
        unread,
        resent,  ///< To new memory.
    };

    Why why{};
    Index call = 0;
    Index earlier = none;  ///< The call that had moved the same bytes.
    bool is_retraction =
        false;  ///< Its bytes differed, so those of its line's earlier suspects may have too.
};

/// A wait for the last command of a queue.
struct Drained {
    static constexpr std::uint32_t type = 11;

    Called call;
};

/// An extension has launched a kernel that cannot be timed.
struct Unseen {
    static constexpr std::uint32_t type = 10;
};

}  // namespace clarion::channel::profile
