#pragma once

// From the words of `clarion run` to a replay::LaunchSpec. What a word means may depend on the macros and on
// its parameter's type, so the range and the arguments are set once the kernel is built.

#include "cli/common/kernel_file.hpp"
#include "cli/run/argument_word.hpp"
#include "replay/launch_spec.hpp"

namespace clarion::cli {

/// Where a storage came from, and goes to.
struct ArrayArgument {
    const ArgumentWord* word;
    io::ArrayMetadata metadata;
};

using ArrayArguments = std::map<replay::StorageIndex, ArrayArgument>;

struct LaunchRequest {
    KernelFile file;
    std::string global;
    std::string local;  ///< Empty leaves the groups to the driver.
    std::vector<ArgumentWord> arguments;
    replay::Macros varied;    ///< The macros that tuning varies.
    replay::LaunchSpec spec;  ///< All but those. An expectation's name is its file.

    // A mistake throws a UsageError or an ArgumentError.
    void set_range(replay::LaunchSpec& launch) const;
    ArrayArguments set_arguments(replay::LaunchSpec& launch, const Kernel& kernel,
                                 const Device& device) const;
};

}  // namespace clarion::cli
