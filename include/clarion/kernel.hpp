#pragma once

#include <clarion/detail/argument.hpp>
#include <clarion/event.hpp>
#include <clarion/range.hpp>

#include <array>
#include <memory>
#include <span>
#include <string>

namespace clarion {

namespace detail {
class KernelState;
}

/// A kernel of a Program. Copies share it, and any number of threads may launch it at once.
class Kernel {
public:
    explicit Kernel(std::shared_ptr<detail::KernelState> state) : state_(std::move(state)) {}

    /// Checks the range and the arguments against the kernel, queues it, and returns without waiting.
    /// Arguments are values, Buffers, Locals, nullptr, or a raw cl_mem or cl_sampler.
    template <class... Arguments>
    Event operator()(const Range& range, const Arguments&... arguments) const {
        const std::array<detail::Argument, sizeof...(Arguments)> erased{detail::argument(arguments)...};
        return launch(range, erased, true);
    }

    /// The same launch with no Event. Timing a kernel can cost a driver more than launching it, so this
    /// suits many short kernels. A Profiler still sees them.
    template <class... Arguments>
    void submit(const Range& range, const Arguments&... arguments) const {
        const std::array<detail::Argument, sizeof...(Arguments)> erased{detail::argument(arguments)...};
        launch(range, erased, false);
    }

    [[nodiscard]] const std::string& name() const noexcept;

    /// "square(global const float* x, global float* y)".
    [[nodiscard]] std::string signature() const;

    /// False where a parameter's type is unknown and only the driver's own checks apply to it, as in
    /// an adopted program that has neither source nor argument information.
    [[nodiscard]] bool fully_checked() const;

    /// The most work-items in one group that the driver promises for this kernel.
    [[nodiscard]] std::size_t max_group_size() const noexcept;

    /// Valid while a copy of this Kernel lives.
    [[nodiscard]] cl_kernel handle() const noexcept;

private:
    friend struct detail::Access;

    Event launch(const Range& range, std::span<const detail::Argument> arguments, bool timed) const;

    std::shared_ptr<detail::KernelState> state_;
};

}  // namespace clarion
