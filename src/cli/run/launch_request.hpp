#pragma once

#include "cli/common/kernel_file.hpp"
#include "cli/run/argument_word.hpp"

namespace clarion::cli {

struct Expectation {
    std::string parameter;  ///< Empty for the only result.
    std::filesystem::path path;
    io::Array values{};
};

/// What tuning changes.
struct LaunchSettings {
    Macros macros;
    std::string local;  ///< As --local takes it; empty leaves the groups to the driver.
};

/// What the command line asks for, with its files read.
struct LaunchRequest {
    KernelFile file;
    std::string kernel;
    std::string global;
    bool round_up = false;
    std::vector<ArgumentWord> arguments;
    std::vector<Expectation> expectations;
    Tolerance tolerance{.nan_matches_nan = true};
    Macros varied;  ///< The macros that tuning varies, with their first values.
};

}  // namespace clarion::cli
