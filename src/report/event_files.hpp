#pragma once

#include <filesystem>
#include <functional>

#include "channel/event_log.hpp"

namespace clarion::report {

using EventReader = std::function<void(const channel::LoggedEvent&)>;

/// The command's end of the event log. Each process's events come in the order that it logged them. False if
/// a file is damaged; what lies before the damage is still read.
bool read_events(const std::filesystem::path& run_folder, const EventReader& read);

}  // namespace clarion::report
