#pragma once

#include "cli/compute.hpp"
#include "cli/run/launch_request.hpp"

namespace clarion::cli {

/// The values to try for each macro.
using MacroValues = std::map<std::string, std::vector<std::string>>;

struct TuningPlan {
    const LaunchRequest& request;
    const ComputeOptions& compute;
    LaunchSettings untuned;
    std::vector<Macros> variants;  ///< Values of the varied macros, the untuned ones first.
    std::size_t timed_runs;
};

/// Every combination, starting with the values that `defined` gives, else with each macro's first.
std::vector<Macros> variants_of(const MacroValues& values, const Macros& defined);

/// One variant in groups of one size.
struct Trial {
    enum class Outcome { right, unbuildable, unlaunchable, wrong, crashed };

    std::size_t variant;
    std::size_t step;            ///< Among the variant's trials. Step 0 has the untuned groups.
    std::array<char, 64> group;  ///< As --local takes it; empty at step 0.
    Outcome outcome;
    Milliseconds time;
    std::array<char, 256> remark;

    /// Whether it was right, or never ran.
    [[nodiscard]] bool was_harmless() const {
        return outcome != Outcome::wrong && outcome != Outcome::crashed;
    }
};

/// Tries the candidates in child processes, since a wrong one may crash, hang, or spoil the driver for the
/// rest. So the caller must not have started a driver.
std::vector<Trial> run_trials(const TuningPlan& plan);

LaunchSettings settings_of(const TuningPlan& plan, const Trial& trial);

/// The quickest right one, or null.
const Trial* best_of(const std::vector<Trial>& trials);

/// A row for each trial, then the winner's flags.
std::string tuning_table(const TuningPlan& plan, const std::vector<Trial>& trials);

}  // namespace clarion::cli
