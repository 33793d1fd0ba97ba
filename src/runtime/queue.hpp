#pragma once

#include <clarion/context.hpp>
#include <clarion/device.hpp>
#include <clarion/event.hpp>
#include <clarion/profiler.hpp>
#include <clarion/range.hpp>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <thread>

#include "runtime/khronos.hpp"
#include "runtime/lifetime.hpp"
#include "runtime/memory/access_log.hpp"
#include "runtime/staging/copy_queues.hpp"
#include "runtime/staging/pinned_pool.hpp"

namespace clarion::detail {

/// The commands that a Profiler has seen.
class Recording {
public:
    struct Command {
        Event event;
        Timing::Kind kind;
        std::string name;
        std::size_t bytes;
        std::size_t queue;
    };
    std::vector<Command> commands;
};

/// While it lives, no Profiler sees this thread's commands.
class Unprofiled {
public:
    Unprofiled();
    Unprofiled(const Unprofiled&) = delete;
    Unprofiled& operator=(const Unprofiled&) = delete;
    ~Unprofiled();
};

/// An in-order queue.
cl::CommandQueue open_queue(const cl::Context& context, const Device& device, Timed timed);

/// A command queue that remembers what was sent to it, so as to explain a late failure and to profile.
/// Buffers, programs and events hold it, and through it their OpenCL context.
class Queue : public std::enable_shared_from_this<Queue> {
public:
    using Lock = std::unique_lock<std::mutex>;

    Queue(Device device, cl::Context context, cl::CommandQueue queue, bool adopted, const Staging& staging);
    /// A further queue of the context whose first one is `first`.
    Queue(std::shared_ptr<Queue> first, cl::CommandQueue queue);
    ~Queue();

    /// Whether any context has a further queue now. Until one has, no command needs to be ordered.
    [[nodiscard]] static bool any_is_further() noexcept { return further_queues != 0; }

    /// The context's first queue, which holds what all of them share.
    [[nodiscard]] Queue& first() noexcept { return first_ ? *first_ : *this; }
    [[nodiscard]] const Queue& first() const noexcept { return first_ ? *first_ : *this; }

    [[nodiscard]] const std::shared_ptr<LoggedQueue>& logged() const noexcept { return logged_; }

    /// Two adoptions of one queue do. Any other queue of their OpenCL context would be in no order with them.
    [[nodiscard]] bool shares_memory_with(const Queue& other) const noexcept {
        return first().handle() == other.first().handle();
    }

    [[nodiscard]] const Device& device() const noexcept { return device_; }
    [[nodiscard]] const cl::Context& context() const noexcept { return context_; }
    [[nodiscard]] cl_command_queue handle() const noexcept { return queue_(); }
    [[nodiscard]] bool is_adopted() const noexcept { return adopted_; }

    [[nodiscard]] const Staging& staging() const noexcept { return staging_; }
    [[nodiscard]] bool stages() const noexcept;
    [[nodiscard]] PinnedPool& pinned_pool() noexcept { return pinned_pool_; }

    /// Made at first use, and kept by the context.
    [[nodiscard]] cl_sampler sampler(const Sampler& wanted);

    /// Opened at first use. They are timed only while a Profiler lives, as that slows a job by a tenth.
    [[nodiscard]] CopyQueues& copy_queues();

    /// Waits for every copy beside this queue, and reports nothing.
    void finish_copies() noexcept;

    /// Held while a command is queued.
    [[nodiscard]] std::shared_lock<std::shared_mutex> admission() const {
        return sole_user_ == std::this_thread::get_id() ? std::shared_lock<std::shared_mutex>()
                                                        : std::shared_lock(gate_);
    }

    /// Runs `queue_commands` with no other thread's command among its own, so that they count as one.
    Event exclusively(const std::function<Event()>& queue_commands);

    /// The same for commands that it waits for.
    Event as_one_command(const std::function<Event()>& queue_commands);

    /// Held from setting a kernel's arguments until note_launch(): a cl_kernel is not thread-safe. A
    /// context's queues share their kernels, and so this lock.
    [[nodiscard]] Lock lock() const { return Lock(first().mutex_); }

    [[nodiscard]] bool is_recorded(const Lock& /*held*/) const noexcept {
        return !first().recordings_.empty();
    }

    /// Takes over the event, if it has one, of a kernel that was just queued.
    Event note_launch(const Lock& held, cl_event event, const std::shared_ptr<const std::string>& kernel,
                      const Range& range);

    /// Calls `enqueue(queue, &event)`, which is the OpenCL function named `call`, and records it as `name`.
    template <class Enqueue>
    Event transfer(const char* name, const char* call, std::size_t bytes, const Enqueue& enqueue) {
        require_unforked();
        const auto admitted = admission();
        const std::uint64_t launches_before = launches_;
        cl_event event = nullptr;
        const cl_int status = enqueue(handle(), &event);
        return note_transfer(status, event, launches_before, name, call, bytes);
    }

    /// The same for memory that other queues may use.
    template <class Enqueue>
    Event transfer(const char* name, const char* call, std::size_t bytes, std::initializer_list<Use> uses,
                   const Enqueue& enqueue) {
        require_unforked();
        const Ticket ticket = order(*this, uses);
        Event event = transfer(name, call, bytes, enqueue);
        note(*this, uses, ticket, event.handle());
        return event;
    }

    /// Calls one of OpenCL's blocking transfers, with `arguments` between its `blocking` and its wait list.
    template <class Call, class... Arguments>
    Event blocking(const char* name, const char* call_name, std::size_t bytes, const Use& use, Call call,
                   cl_mem memory, Arguments... arguments) {
        Event event = transfer(name, call_name, bytes, {use}, [&](cl_command_queue queue, cl_event* made) {
            return call(queue, memory, CL_TRUE, arguments..., 0, nullptr, made);
        });
        event.wait();  // That costs nothing, and learns of a failure that the call did not pass on.
        return event;
    }

    /// Takes over the event of a transfer on another queue, which follows only the launches before `after`.
    Event note_transfer_beside(cl_int status, cl_event event, const Event& after, Timed timed,
                               const char* name, const char* call, std::size_t bytes);

    /// Ends once all that was queued so far has. It is flushed, so another queue may wait for it.
    Event mark();

    /// Holds back whatever is queued from now on until a command of another queue has ended.
    void queue_behind(cl_event event) const;

    /// The same for a user's event, whose queue may not have been flushed or may be another context's.
    void wait_for(const Event& event) const;

    void flush() const;
    void wait(cl_event event, std::uint64_t launches_before, const Poll& poll = {});
    void finish(const Poll& poll = {});

    /// Throws for a call on this queue, naming the unconfirmed launches where one may be to blame.
    [[noreturn]] void fail(cl_int status, std::string_view call, std::string_view object) const;

    void attach(Recording& recording);
    void detach(Recording& recording);

    std::atomic<std::size_t> buffers_allocated = 0;  ///< The first queue counts for all.

    /// The first queue's, for a driver that must run one kernel at a time.
    AccessLog launch_log;
    std::mutex launch_turn;

    struct Spare {
        std::size_t number;
        std::size_t size;
        cl::Buffer buffer;
    };
    std::vector<Spare> spares;  ///< See spare_memory(). The oldest first.

private:
    struct Launch {
        std::shared_ptr<const std::string> kernel;
        Range range{0};
    };

    Event own(cl_event event, std::uint64_t launches_so_far);
    Event note_transfer(cl_int status, cl_event event, std::uint64_t launches_before, const char* name,
                        const char* call, std::size_t bytes);
    void record(const Lock& held, const Event& event, Timing::Kind kind, std::string_view name,
                std::size_t bytes);
    [[nodiscard]] bool may_be_busy() const;
    void confirm(std::uint64_t launches);
    [[nodiscard]] std::string unconfirmed_launches() const;
    [[noreturn]] void fail_late(cl_int status, std::string_view call, std::string_view object) const;

    static inline std::atomic<std::size_t> further_queues = 0;

    std::shared_ptr<Queue> first_;  // Null in the first itself.
    std::size_t number_ = 0;        // Timing::queue.
    std::atomic<std::size_t> further_made_ = 0;
    Device device_;
    cl::Context context_;
    cl::CommandQueue queue_;
    std::shared_ptr<LoggedQueue> logged_ = std::make_shared<LoggedQueue>();
    bool adopted_;
    FinishAtExit finish_at_exit_;
    Staging staging_;
    PinnedPool pinned_pool_{*this};
    std::optional<CopyQueues> untimed_copies_;  // These two are made under the mutex.
    std::optional<CopyQueues> timed_copies_;

    std::mutex samplers_mutex_;
    std::vector<std::pair<Sampler, cl::Sampler>> samplers_;

    mutable std::shared_mutex gate_;
    std::atomic<std::thread::id> sole_user_;

    mutable std::mutex mutex_;
    std::atomic<std::uint64_t> launches_ = 0;
    std::uint64_t confirmed_launches_ = 0;
    std::array<Launch, 16> recent_launches_;  // Launch n is at n modulo the size.
    std::vector<Recording*> recordings_;
};

}  // namespace clarion::detail
