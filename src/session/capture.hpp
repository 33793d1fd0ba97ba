#pragma once

#include <filesystem>

#include "captured/manifest.hpp"
#include "session/supervisor.hpp"

namespace clarion::session {

struct CaptureRequest {
    std::vector<std::string> command;
    std::filesystem::path folder;      ///< New or empty.
    std::vector<std::string> kernels;  ///< Patterns for those to capture; none for all.
    /// The first and the last of each kernel's launches, from 1. Without it, the first of each kernel.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> launches;
    std::uint64_t most_bytes = std::uint64_t{8} << 30U;
    Tell tell;
};

struct Capture {
    captured::Manifest manifest;  ///< With no launches, no folder was written.
    std::uint64_t bytes = 0;
    std::vector<std::string> failures;  ///< What is missing, or why nothing was captured.
    std::vector<std::string> warnings;
    int program_status = 0;
};

/// Runs a program and writes the folder. Throws an Error if either cannot be done.
Capture capture(const CaptureRequest& request);

}  // namespace clarion::session
