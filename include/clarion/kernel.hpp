#pragma once

#include <clarion/argument.hpp>
#include <clarion/event.hpp>
#include <clarion/range.hpp>

#include <array>
#include <memory>
#include <span>
#include <string>

namespace clarion {

namespace detail {
class ProgramState;
}

/// Whether a launch gives an Event; see Kernel::submit().
enum class Timed { no, yes };

/// A kernel of a Program. Copies share it, and any number of threads may launch it at once.
class Kernel {
public:
    /// For the library's own use. Call Program::kernel().
    explicit Kernel(std::shared_ptr<detail::KernelState> state) : state_(std::move(state)) {}

    /// Checks the range and the arguments against the kernel, queues it, and returns without waiting.
    /// Arguments are values, Buffers, DeviceArrays, Locals, Textures, Samplers, nullptr, or a raw cl_mem or
    /// cl_sampler.
    template <class... Arguments>
    Event operator()(const Range& range, const Arguments&... arguments) const {
        return launch(range, std::array<Argument, sizeof...(Arguments)>{Argument(arguments)...});
    }

    /// The same launch with no Event. Timing a kernel can cost a driver more than launching it, so this
    /// suits many short kernels. A Profiler still sees them.
    template <class... Arguments>
    void submit(const Range& range, const Arguments&... arguments) const {
        launch(range, std::array<Argument, sizeof...(Arguments)>{Argument(arguments)...}, Timed::no);
    }

    /// Launches the kernel with arguments whose number or types are known only at run time.
    Event launch(const Range& range, std::span<const Argument> arguments, Timed timed = Timed::yes) const;

    /// The same kernel, launched in another queue of its context.
    [[nodiscard]] Kernel on(const Context& queue) const;

    /// The kernel's parameters, in order.
    [[nodiscard]] std::span<const Parameter> parameters() const noexcept;

    /// Plain numbers in the type of parameter `index`: see Argument::from_numbers().
    [[nodiscard]] Argument argument(std::size_t index, std::span<const PlainNumber> numbers) const;

    /// The kernel's name.
    [[nodiscard]] const std::string& name() const noexcept;

    /// The declaration, such as "square(global const float* x, global float* y)".
    [[nodiscard]] std::string signature() const;

    /// False where a parameter's type is unknown and only the driver's own checks apply to it, as in
    /// an adopted program that has neither source nor argument information.
    [[nodiscard]] bool fully_checked() const;

    /// The most work-items in one group that the driver promises for this kernel.
    [[nodiscard]] std::size_t max_group_size() const noexcept;

    /// The OpenCL kernel, valid while a copy of this Kernel lives.
    [[nodiscard]] cl_kernel handle() const noexcept;

private:
    friend class Program;
    friend class detail::ProgramState;

    std::shared_ptr<detail::KernelState> state_;
    std::shared_ptr<detail::Queue> queue_;  // Null for the context's first.
};

}  // namespace clarion
