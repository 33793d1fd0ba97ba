#pragma once

#include <atomic>

#include "replay/tuner.hpp"

namespace clarion::replay {

/// In memory that tune() shares with its one worker. A trial is entered as failed before it starts.
struct Ledger {
    std::atomic<std::size_t> count;
    bool is_finished;
    std::chrono::steady_clock::time_point start;
    std::array<std::size_t, 3> most_extent;  ///< Of a group on the device.
    unsigned patience;  ///< Seconds for a launch; 0, which is for ever, until a trial was right.
    std::array<Trial, most_trials> trials;

    [[nodiscard]] std::span<Trial> so_far() { return {trials.data(), count.load()}; }
};

inline void set_remark(Trial& trial, std::string_view text) {
    text.substr(0, text.find('\n')).copy(trial.remark.data(), trial.remark.size() - 1);
}

/// Goes on from the ledger's last trial, in this process. It stops after one that may have spoilt memory.
void continue_trials(const LaunchSpec& spec, const TuningSpace& space, const TuningCallbacks& callbacks,
                     Ledger& ledger);

}  // namespace clarion::replay
