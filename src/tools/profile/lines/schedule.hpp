#pragma once

#include <map>
#include <mutex>

#include "channel/line_events.hpp"

namespace clarion::tools::profile::lines {

/// What is known of a launch before it runs.
struct Settings {
    std::uint64_t hash = 0;  ///< Of its range, its groups and the arguments that are not memory.
    double work_items = 0;
};

/// Which launches of one kernel to rehearse, and which sample stands for each of the others. The rehearsals
/// grow as the logarithm of the launches.
class Schedule {
public:
    /// If the launch is due, it becomes the sample `id`.
    bool take(const Settings& settings, channel::lines::SampleId id);

    /// Nothing came of that sample. The next try is after as many launches again.
    void note_failure(const Settings& settings);

    /// After take().
    channel::lines::Launched stand_in_for(const Settings& settings);

private:
    struct Sample {
        channel::lines::SampleId id = 0;
        channel::lines::SampleId earlier = 0;  ///< That it replaced.
        double work_items = 0;
    };

    std::mutex mutex_;
    std::map<std::uint64_t, Sample> samples_;  ///< By their settings.
    Sample latest_;
    std::uint64_t launches_ = 0;
    std::uint64_t unmatched_ = 0;  ///< The launches that had no sample with their settings.
    std::uint64_t next_try_ = 0;
};

}  // namespace clarion::tools::profile::lines
