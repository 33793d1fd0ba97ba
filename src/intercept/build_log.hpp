#pragma once

#include "channel/finding.hpp"
#include "instrumented/twin.hpp"

namespace clarion::intercept {

using namespace check;

struct CompilerError {
    std::string message;  ///< Empty where the log names no error.
    SourceLine line;
};

/// The first error in a compiler's log, with its line looked up in the source or the header it lies in.
CompilerError first_error(std::string_view log, const SourceBuild& build);

}  // namespace clarion::intercept
