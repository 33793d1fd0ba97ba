#pragma once

#include <clang/Frontend/ASTUnit.h>

#include <memory>

#include "rewrite/parse/preprocess.hpp"

namespace clarion::rewrite {

struct Parsed {
    std::unique_ptr<clang::ASTUnit> tree;
    std::string error;                       ///< The first, if any.
    std::set<std::string> undeclared_names;  ///< They may be the driver's macros.
};

/// `header_folder` holds Clang's declarations of OpenCL C. The result refers to `source`.
Parsed parse(const Preprocessed& source, const RewriteRequest& request, const std::string& header_folder);

}  // namespace clarion::rewrite
