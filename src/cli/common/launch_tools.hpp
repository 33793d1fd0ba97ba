#pragma once

// --check and --lines, for `clarion run` and `clarion replay`. They need Linux: launch_tools.cpp has them,
// and without_tools.cpp refuses them.

#include <memory>
#include <optional>

#include "cli/common/option.hpp"

namespace clarion::cli {

class LaunchTools {
public:
    static std::unique_ptr<LaunchTools> make();

    virtual ~LaunchTools() = default;

    [[nodiscard]] virtual std::vector<Option> options() = 0;

    /// Throws a UsageError if they do not fit together, or with --tune.
    virtual void check(bool is_tuned) = 0;

    /// Where a check or --lines is asked for, runs this same command line under that tool, and gives the exit
    /// status. It gives nothing in the process that is to launch.
    [[nodiscard]] virtual std::optional<int> run_under_tool() = 0;

    [[nodiscard]] virtual bool is_under_checker() const = 0;
    [[nodiscard]] virtual bool counts_lines() const = 0;
    [[nodiscard]] virtual bool has_check(const std::string& flag) const = 0;
};

/// How to have a launch checked: "add --check".
std::string_view check_advice();

}  // namespace clarion::cli
