#pragma once

// A capture in words. What the sender wrote is made inert.

#include "captured/folder.hpp"

namespace clarion::cli {

/// "launch 3 (scale #2)".
std::string launch_label(const captured::Manifest& manifest, std::size_t index);

/// "NAME (PLATFORM, driver VERSION)".
std::string device_text(const captured::Device& device);

/// The devices, then a row for each launch.
std::string launch_table(const captured::Manifest& manifest);

/// A launch's range, files, options and arguments.
std::string launch_details(const captured::Folder& folder, std::size_t index);

}  // namespace clarion::cli
