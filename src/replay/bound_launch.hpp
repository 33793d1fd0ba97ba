#pragma once

#include "replay/build.hpp"
#include "replay/operand.hpp"
#include "replay/recorded_launch.hpp"

namespace clarion::replay {

/// With the groups that the kernel requires, where the spec names none.
Range range_of(const LaunchSpec& spec, const Kernel& kernel, const Device& device);

/// A kernel with its range and its arguments on the device, to run any number of times.
class BoundLaunch {
public:
    /// This and run() throw an ArgumentError for a spec that does not fit the kernel.
    BoundLaunch(const Context& context, const Program& program, const LaunchSpec& spec);

    /// Launches once, on the values that the arguments started with, and gives the kernel's time.
    Milliseconds run();

    /// Says so if the last run wrote into a buffer's margin.
    [[nodiscard]] std::optional<std::string> overrun() const;

    [[nodiscard]] const std::map<StorageIndex, Operand>& operands() const { return operands_; }

    /// Those that are marked as results or have an expectation; with none such, all that may be written.
    [[nodiscard]] std::vector<StorageIndex> results() const;

private:
    Argument bind(const LaunchSpec& spec, std::size_t index);
    void expect(const LaunchSpec& spec, const Expectation& expectation);

    Context context_;
    Kernel kernel_;
    Range range_{0};
    std::map<StorageIndex, Operand> operands_;
    std::vector<Argument> arguments_;
    std::optional<RecordedLaunch> recorded_;  // In place of the range and the arguments.
    bool has_run_ = false;
};

/// The middle one, or the mean of the middle two.
Milliseconds median_of(std::vector<Milliseconds> times);

}  // namespace clarion::replay
