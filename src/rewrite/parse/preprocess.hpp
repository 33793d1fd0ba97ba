#pragma once

#include <set>
#include <string>
#include <vector>

#include "rewrite/unit.hpp"

namespace clarion::rewrite {

/// Source with the user's macros and includes resolved, and OpenCL's own names left to the driver.
struct Preprocessed {
    std::string text;
    std::string text_to_parse;      ///< The same with vendors' pragmas blanked, so offsets agree.
    std::vector<SourceLine> lines;  ///< Where each line of the text came from.
    std::set<std::string> assumed_undefined;
    bool read_files = false;
    std::string error;  ///< The first, if any.
};

Preprocessed preprocess(const RewriteRequest& request);

}  // namespace clarion::rewrite
