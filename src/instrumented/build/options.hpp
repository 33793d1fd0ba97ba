#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clarion::instrumented {

/// A build's options, sorted by who needs them.
struct BuildOptions {
    std::string directives;  ///< -D and -U as lines of source, for the rewriter.
    std::vector<std::string> include_folders;

    /// -D options with quotes or backslashes, which each driver reads in its own way and so is asked about.
    std::string quoted_definitions;
    std::vector<std::string> quoted_names;

    std::string for_compiler;  ///< Those that bear on the generated code.
};

BuildOptions sort_options(std::string_view options);

}  // namespace clarion::instrumented
