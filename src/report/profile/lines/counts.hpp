#pragma once

#include <string>
#include <vector>

#include "channel/finding.hpp"
#include "channel/line_events.hpp"

namespace clarion::report::profile {

/// What one line does in one way, over all of a kernel's launches.
struct LineCounts {
    channel::SourceLine line;
    channel::lines::Space space{};
    channel::lines::Action action{};
    channel::lines::Counts counts;

    // Of the site and the sample with the most excess.
    double worst_excess = -1;
    channel::lines::Counted worst;
    channel::lines::Sampled worst_sample;

    [[nodiscard]] bool is_access() const { return action <= channel::lines::Action::atomic; }
};

struct KernelCounts {
    std::vector<LineCounts> lines;
    double instructions = 0;
    std::uint64_t launches = 0;  ///< That were counted.
    bool is_on_gpu = false;
};

}  // namespace clarion::report::profile
