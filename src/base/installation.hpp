#pragma once

#include <filesystem>

namespace clarion::base {

/// lib/clarion of the prefix that the command runs from: its modules, the layer and the helper programs.
inline std::filesystem::path parts_folder() {
    const std::filesystem::path command = std::filesystem::canonical("/proc/self/exe");
    return (command.parent_path() / CLARION_PARTS_FROM_BIN).lexically_normal();
}

}  // namespace clarion::base
