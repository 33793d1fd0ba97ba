#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clarion::test {

struct Outcome {
    int status = 0;  ///< The exit status, or 128 plus the signal that ended the process.
    std::string out;
    std::string err;
};

/// Runs a program with no shell between. `environment` holds -uNAME to remove, then NAME=VALUE to add.
Outcome run_process(const std::vector<std::string>& command,
                    const std::vector<std::string>& environment = {});

/// An environment that hides every driver but those registered in the folder. Not on Windows.
std::vector<std::string> only_drivers_in(const std::filesystem::path& folder);

/// A program of this build, such as "clarion", found beside the running test.
std::string built_program(const std::string& name);

}  // namespace clarion::test
