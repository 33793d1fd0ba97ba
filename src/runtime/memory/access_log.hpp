#pragma once

// The order of commands across queues. Each piece of memory logs the commands that may still be using it, and
// a new command's queue is held back behind those of other queues that it conflicts with:
//
//     const Ticket ticket = order(queue, uses);
//     clEnqueue...(queue, ..., &event);
//     note(queue, uses, ticket, event);

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/khronos.hpp"

namespace clarion::detail {

class AccessLog;
class Queue;

/// A moment, on a clock that counts the entries of all logs.
using Ticket = std::uint64_t;

/// What logs keep of a Queue, which they must not keep alive.
struct LoggedQueue {
    cl::CommandQueue handle;
    std::atomic<bool> has_ended = false;  ///< It was dropped, and has done all its work.
};

/// Bytes that a command touches.
struct Use {
    AccessLog* log;
    std::size_t begin;
    std::size_t end;
    bool writes;

    [[nodiscard]] bool overlaps(const Use& other) const { return begin < other.end && other.begin < end; }
    [[nodiscard]] bool covers(const Use& other) const { return begin <= other.begin && other.end <= end; }
};

class AccessLog {
public:
    /// A device's memory needs a log only while there are further queues. The host is never in a queue's
    /// order.
    enum class Of { device_memory, host_memory };

    explicit AccessLog(Of memory = Of::device_memory) : memory_(memory) {}

    [[nodiscard]] bool is_kept() const noexcept;

    void order(const Queue& queue, const Use& use);
    void note(const Queue& queue, const Use& use, Ticket ticket, cl_event event);

    /// The events of the commands on these bytes, for the host to wait for.
    [[nodiscard]] std::vector<cl::Event> events(const Queue& asker, const Use& use);

    /// Waits for every command, and reports nothing.
    void finish() noexcept;

private:
    using QueuePointer = std::shared_ptr<const LoggedQueue>;

    struct Entry {
        Use use;
        Ticket noted;
        QueuePointer queue;
        cl::Event event;                        // Null for a command that has none.
        std::vector<QueuePointer> followers{};  // The other queues that wait for it already.
    };

    static const cl::Event& flushed_event(const Queue& asker, Entry& entry);
    void shorten();

    Of memory_;
    std::mutex mutex_;
    std::vector<Entry> entries_;
};

/// Holds `queue` back behind the commands of other queues that write these bytes, or read what it writes.
Ticket order(const Queue& queue, std::span<const Use> uses);

/// Logs the command that was queued after order(). Without an event, whoever follows it will wait for all
/// that its queue has by then.
void note(const Queue& queue, std::span<const Use> uses, Ticket ticket, cl_event event);

/// Both, for memory that `queue` is about to use, or has just used, by commands that are not logged.
inline void claim(const Queue& queue, std::span<const Use> uses) {
    note(queue, uses, order(queue, uses), nullptr);
}

}  // namespace clarion::detail
