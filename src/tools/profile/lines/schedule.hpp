#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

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
    /// Nothing unless the launch is due. It then becomes the sample `id`, and if that is counted, the result
    /// shares the launches since the last sample evenly between the two.
    std::optional<std::vector<channel::lines::Launched>> take(const Settings& settings,
                                                              channel::lines::SampleId id);

    /// Nothing came of that sample. The next try is after as many launches again.
    void note_failure(const Settings& settings);

    /// After take().
    channel::lines::Launched stand_in_for(const Settings& settings);

private:
    struct Sample {
        channel::lines::SampleId id = 0;
        channel::lines::SampleId earlier = 0;  ///< That it replaced.
        double work_items = 0;
        bool has_failed = false;
    };

    std::mutex mutex_;
    std::map<std::uint64_t, Sample> samples_;  ///< By their settings.
    Sample latest_;
    double lent_items_ = 0;  ///< Of the launches with other settings that the latest has stood for.
    std::uint64_t launches_ = 0;
    std::uint64_t unmatched_ = 0;  ///< The launches that had no sample with their settings.
    std::uint64_t next_try_ = 0;
};

}  // namespace clarion::tools::profile::lines
