#pragma once

#include <functional>
#include <span>

#include "replay/bound_launch.hpp"

namespace clarion::replay {

struct TuningSpace {
    std::vector<Macros> variants{{}};  ///< Values of the varied macros. The first is the untuned launch.
    bool searches_groups = true;       ///< Unless the kernel requires a size.
    std::size_t timed_runs = 9;
};

/// Every combination of the macros' values, starting with those that `defined` gives, else with each macro's
/// first. Throws an ArgumentError past 1,024.
std::vector<Macros> variants_of(const std::map<std::string, std::vector<std::string>>& values,
                                const Macros& defined);

/// One variant in groups of one size.
struct Trial {
    enum class Outcome { right, unbuildable, unlaunchable, wrong, crashed };

    std::size_t variant;
    std::size_t step;                   ///< Among the variant's trials. Step 0 has the spec's own groups.
    std::array<std::int64_t, 3> group;  ///< 0 at step 0, and past the range's dimensions.
    Outcome outcome;
    Milliseconds time;
    std::array<char, 256> remark;  ///< A line on why it was not right.

    /// Whether it was right, or never ran.
    [[nodiscard]] bool was_harmless() const {
        return outcome != Outcome::wrong && outcome != Outcome::crashed;
    }
};

/// All but `progress` run in a worker process. An Error from one of those costs only that trial.
struct TuningCallbacks {
    std::function<Context()> context = [] { return Context(); };
    std::function<Program(const Context&, const ProgramSpec&)> build = replay::build;

    // For a candidate whose range follows its macros, or whose arguments follow those, its group or its
    // kernel's types. A group that the spec has already is the one to be tried.
    std::function<void(LaunchSpec&)> set_range = [](LaunchSpec&) {};
    std::function<void(LaunchSpec&, const Kernel&)> set_arguments = [](LaunchSpec&, const Kernel&) {};

    /// Gets the trials so far, many times a second. The last is still running.
    std::function<void(std::span<const Trial>)> progress = [](std::span<const Trial>) {};
};

/// Times each candidate whose results match their expectations, or else those of the first right one. With no
/// expectation at all the untuned launch must be right, or it is the only trial.
///
/// Candidates run in forked workers, since a wrong one may crash, hang, or spoil the driver for the rest. So
/// the caller must not have started a driver.
std::vector<Trial> tune(const LaunchSpec& spec, const TuningSpace& space,
                        const TuningCallbacks& callbacks = {});

/// The spec with the trial's macros and group.
LaunchSpec candidate(LaunchSpec spec, const TuningSpace& space, const Trial& trial);

/// The quickest right one, or null.
const Trial* best_of(std::span<const Trial> trials);

}  // namespace clarion::replay
