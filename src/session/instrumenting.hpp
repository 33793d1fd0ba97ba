#pragma once

#include <optional>

#include "session/environment.hpp"

namespace clarion::session {

/// It does not exist where Clarion was built without Clang.
std::filesystem::path rewriter_file();

/// What a tool needs to instrument the kernels that match these patterns, or all if there are none.
Variables instrumenting_variables(const std::vector<std::string>& kernels,
                                  const std::filesystem::path& run_folder);

/// What `--lines` asks for.
struct LinesRequest {
    bool is_wanted = false;
    std::optional<unsigned> warp;
    std::vector<std::string> kernels;
};

/// Also where it is not wanted, since a run may lie within another.
Variables variables_for(const LinesRequest& request, const std::filesystem::path& run_folder);

}  // namespace clarion::session
