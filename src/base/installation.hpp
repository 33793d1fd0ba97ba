#pragma once

#include <filesystem>

#include "base/system/paths.hpp"

namespace clarion::base {

/// lib/clarion of the prefix that the command runs from: its modules, the layer and the helper programs.
inline std::filesystem::path parts_folder() {
    return (own_program().parent_path() / CLARION_PARTS_FROM_BIN).lexically_normal();
}

}  // namespace clarion::base
