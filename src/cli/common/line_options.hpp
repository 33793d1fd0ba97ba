#pragma once

// What `clarion profile --lines` and `clarion run --lines` share.

#include "cli/common/option.hpp"
#include "session/instrumenting.hpp"

namespace clarion::cli {

/// --lines and --warp.
std::vector<Option> line_options(session::LinesRequest& request);

/// Throws if they do not fit together, or this Clarion cannot count lines.
void check_line_options(const session::LinesRequest& request);

/// --kernel, which `clarion check` has too.
Option kernel_option(std::string help, std::vector<std::string>& patterns);

}  // namespace clarion::cli
