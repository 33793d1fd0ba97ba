#pragma once

// What the log says of the memory that a command uses.

#include "intercept/command.hpp"

namespace clarion::tools::profile {

/// A buffer that is given twice counts once.
std::uint64_t bytes_of_arguments(const intercept::Command& command);

/// As CommandTraits::concerns_host.
bool concerns_host(const intercept::Command& command);

/// Follows memory from queue to queue. Gives the largest that no command had used: drivers allocate it only
/// now.
std::uint32_t note_uses(const intercept::Command& command);

}  // namespace clarion::tools::profile
