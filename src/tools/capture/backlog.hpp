#pragma once

// The launches that could not be waited for, since they stand behind a user event or the like.

#include "tools/capture/taken_launch.hpp"

namespace clarion::tools::capture::backlog {

/// Both of its snapshots have been queued.
void add(std::unique_ptr<TakenLaunch> launch);

/// Stores those that have ended. It never waits for the device, and is quick where there are none.
void collect();

}  // namespace clarion::tools::capture::backlog
