#pragma once

#include <cmath>
#include <functional>

#include "replay/bound_launch.hpp"
#include "replay/search/trial.hpp"
#include "replay/search/variants.hpp"

namespace clarion::replay {

inline constexpr std::size_t most_trials = std::size_t{1} << 18U;

/// No trial but the first starts past either limit.
struct TuningBudget {
    std::size_t trials = most_trials;
    std::chrono::duration<double> time{HUGE_VAL};
    std::uint32_t seed = 0;
};

struct TuningSpace {
    Variants variants{};          ///< The first is the untuned launch.
    bool searches_groups = true;  ///< Unless the kernel requires a size.
    std::size_t timed_runs = 9;
    std::optional<TuningBudget>
        budget{};  ///< With one, the most promising go first. Without, all go in order.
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
/// Candidates run in base::Workers, since a wrong one may crash, hang, or spoil the driver for the rest.
/// Those may be forked, so the caller must not have started a driver.
std::vector<Trial> tune(const LaunchSpec& spec, const TuningSpace& space,
                        const TuningCallbacks& callbacks = {});

/// The spec with the candidate's macros and group.
LaunchSpec spec_of(LaunchSpec spec, const TuningSpace& space, const Candidate& candidate);

}  // namespace clarion::replay
