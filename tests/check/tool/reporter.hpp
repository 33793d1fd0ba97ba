#pragma once

#include "check/support/checked_run.hpp"
#include "cli/command_test.hpp"

namespace clarion::test {

/// Runs the steps of reporter.cpp under the checker.
inline CheckedRun run_reporter(const Words& steps, const Words& options = {}) {
    return run_checked(Words{built_program("check_reporter")} + steps, {}, options);
}

/// Runs a shell script under the checker, with the reporter as "$0".
inline CheckedRun run_checked_script(const std::string& script, const Words& environment = {}) {
    return run_checked({"sh", "-c", script, built_program("check_reporter")}, environment);
}

}  // namespace clarion::test
