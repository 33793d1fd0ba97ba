#pragma once

#include <string>
#include <vector>

namespace clarion::test {

struct Outcome {
    int status = 0;  ///< The exit status, or 128 plus the signal that ended the process.
    std::string out;
    std::string err;
};

/// Runs a program with no shell between. `environment` holds NAME=VALUE entries to add.
Outcome run_process(const std::vector<std::string>& command,
                    const std::vector<std::string>& environment = {});

/// A program of this build, such as "clarion", found beside the running test.
std::string built_program(const std::string& name);

}  // namespace clarion::test
