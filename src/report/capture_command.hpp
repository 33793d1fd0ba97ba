#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace clarion::report {

/// "clarion capture -o blur-3 --kernel blur --launches 3 -- ./app 'my photo.png'": one line for a shell.
/// Empty for launch 0, or without a program.
std::string capture_command(const std::string& kernel, std::uint64_t launch,
                            std::span<const std::string> program);

}  // namespace clarion::report
