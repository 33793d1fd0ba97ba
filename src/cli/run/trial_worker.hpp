#pragma once

#include <atomic>

#include "cli/run/tuning.hpp"

namespace clarion::cli {

/// In memory that the command shares with its one worker. A trial is entered as crashed before it starts.
struct Ledger {
    std::atomic<std::size_t> count;
    bool is_finished;
    unsigned patience;  ///< Seconds for a launch; 0, which is for ever, until a trial was right.
    std::array<Trial, std::size_t{1} << 18U> trials;

    [[nodiscard]] std::span<Trial> so_far() { return {trials.data(), count.load()}; }
};

template <std::size_t Size>
void write_line(std::array<char, Size>& line, std::string_view text) {
    line = {};
    text.substr(0, text.find('\n')).copy(line.data(), Size - 1);
}

/// Goes on from the ledger's last trial, in this process. It stops after one that may have spoilt memory.
void continue_trials(const TuningPlan& plan, Ledger& ledger);

}  // namespace clarion::cli
