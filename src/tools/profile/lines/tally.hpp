#pragma once

// From the log of a sample to counts for the whole launch.

#include "channel/line_events.hpp"
#include "instrumented/launch.hpp"
#include "tools/profile/lines/log.hpp"

namespace clarion::tools::profile::lines {

struct Tally {
    struct Entry {
        channel::SourceLine line;
        channel::lines::Counted counted;  ///< Without its sample and line.
    };

    std::vector<Entry> entries;  ///< For each access that was made, and each branch or loop that diverged.
    double instructions = 0;
};

/// Throws Uncheckable if the kernel wrote over its log.
Tally tally(Log log, const rewrite::Recipe& recipe, std::span<const intercept::KernelArgument> arguments);

}  // namespace clarion::tools::profile::lines
