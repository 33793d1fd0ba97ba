#pragma once

#include "replay/tuner.hpp"

namespace clarion::cli {

/// A row for each trial, then the winner's flags. `local` is the command line's --local.
std::string tuning_table(const replay::TuningSpace& space, const std::string& local,
                         const std::vector<replay::Trial>& trials);

}  // namespace clarion::cli
