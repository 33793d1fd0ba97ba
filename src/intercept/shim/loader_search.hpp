#pragma once

#include <filesystem>
#include <vector>

namespace clarion::intercept {

/// The files that the dynamic linker would have tried for `name` had there been no shim, in its order.
std::vector<std::filesystem::path> loader_candidates(const std::filesystem::path& name,
                                                     const void* first_caller);

}  // namespace clarion::intercept
