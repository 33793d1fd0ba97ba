#pragma once

#include <clarion/context.hpp>
#include <clarion/event.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace clarion {

namespace detail {
class Recording;
}

/// One kernel or transfer, timed by the device.
struct Timing {
    /// What was timed.
    enum class Kind { kernel, transfer };

    Kind kind = Kind::kernel;
    std::string name;       ///< The kernel's, or "upload", "download", "copy", "fill" or "sync".
    std::string device;     ///< Device::label().
    std::size_t bytes = 0;  ///< 0 for a kernel.
    Milliseconds start{};   ///< From the start of the first command that the Profiler saw.
    Milliseconds duration{};
    std::size_t queue = 0;  ///< 0 for the context's first; Context::new_queue() counts on from there.
};

/// Records every kernel and transfer of a context, in all its queues, for as long as it lives.
class Profiler {
public:
    /// Starts recording.
    explicit Profiler(const Context& context);
    Profiler(const Profiler&) = delete;
    Profiler& operator=(const Profiler&) = delete;
    /// Stops recording.
    ~Profiler();

    /// Waits for the recorded work, and gives it in order.
    [[nodiscard]] std::vector<Timing> timings(const Poll& poll = {}) const;

    /// The time of all recorded work of one kind.
    [[nodiscard]] Milliseconds total(Timing::Kind kind) const;

private:
    std::shared_ptr<detail::Queue> queue_;
    std::unique_ptr<detail::Recording> recording_;
};

/// A text table with a row for each device and name: calls, total, mean and transfer rate.
std::string profile_table(std::span<const Timing> timings);

/// JSON in the Trace Event format, which Perfetto and chrome://tracing open.
std::string profile_trace(std::span<const Timing> timings);

}  // namespace clarion
