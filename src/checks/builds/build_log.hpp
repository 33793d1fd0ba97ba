#pragma once

#include "channel/finding.hpp"
#include "intercept/build.hpp"

namespace clarion::checks::builds {

struct CompilerError {
    std::string message;  ///< Empty where the log names no error.
    channel::SourceLine line;
    int column = 0;
};

/// The first error in a compiler's log, with its line looked up in the source or the header it lies in.
CompilerError first_error(std::string_view log, const intercept::Code& code, const intercept::Build& build);

}  // namespace clarion::checks::builds
