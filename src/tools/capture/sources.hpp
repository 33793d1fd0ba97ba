#pragma once

// Follows each program from its source, through compiles, links and binaries, to its kernels.

#include "captured/manifest.hpp"
#include "intercept/tool.hpp"

namespace clarion::tools::capture {

/// All that it takes to build a program again.
struct Sources {
    captured::Program program;
    std::map<captured::Hash, std::string> texts;
    std::string obstacle;      ///< If not empty, it completes "not captured, because ...".
    std::size_t identity = 0;  ///< Equal for equal sources, in any process.
};

std::shared_ptr<const Sources> sources_of(const intercept::Code& code, cl_device_id device);

std::unique_ptr<intercept::Tool> make_source_keeper();

}  // namespace clarion::tools::capture
