#pragma once

// What `clarion run` and `clarion replay` share.

#include "cli/common/launch_tools.hpp"
#include "cli/common/tuning.hpp"

namespace clarion::cli {

/// How a launch is timed, compared, checked or tuned.
class LaunchOptions {
public:
    [[nodiscard]] std::vector<Option> options();

    /// Throws a UsageError if they do not fit together.
    void check();

    /// Whether a tool watches the launches, and slows them.
    [[nodiscard]] bool is_watched() const;

    /// Gives the spec its tolerance, and margins unless the checker is there.
    void apply_to(replay::LaunchSpec& spec) const;

    std::size_t repeats = 0;
    Tuning tuning;
    std::unique_ptr<LaunchTools> tools = LaunchTools::make();

private:
    Tolerance tolerance_{.nan_matches_nan = true};
};

/// On a CPU device a kernel runs in this process, and its wild access would end that without a word. From now
/// on a crash is blamed on `subject`, such as "the launch".
void explain_crashes(std::string_view subject);

/// "20 runs, ms: median ..., deviation ...".
std::string statistics_of(const std::vector<Milliseconds>& times);

/// A message of the library, with flags in place of what it advises a program.
std::string in_command_terms(std::string message);

}  // namespace clarion::cli
