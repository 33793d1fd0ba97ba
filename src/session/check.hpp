#pragma once

#include <filesystem>
#include <set>

#include "report/suppressions.hpp"
#include "session/supervisor.hpp"

namespace clarion::session {

struct CheckRequest {
    std::vector<std::string> command;
    std::set<std::string> flags;        ///< The names of the checks that were asked for.
    std::vector<std::string> kernels;   ///< Patterns for those to check; none for all.
    std::filesystem::path dump_folder;  ///< For copies of the instrumented programs; empty for none.
    bool allows_unchecked = false;
    bool allows_empty = false;      ///< A run in which there was nothing to check.
    bool suggests_capture = false;  ///< Of no use where the program is the command itself, with one launch.
    std::vector<report::Suppression> suppressions;
    Tell tell;
};

/// Runs a program under the checks. Throws as run_under() does.
report::Report check(const CheckRequest& request);

/// The names of the checks that run only when asked for.
std::set<std::string> check_flags();

/// Throws for a file that cannot be read or has a bad line.
std::vector<report::Suppression> read_suppressions(const std::filesystem::path& file);

}  // namespace clarion::session
