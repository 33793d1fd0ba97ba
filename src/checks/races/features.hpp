#pragma once

// What the rewriter tells the host of a kernel, among its noted facts. A program that is linked from units
// has none: its kernels may do anything, and a code is a site's number plus one.

#include <cstdint>

namespace clarion::checks::races {

enum Feature : unsigned {
    local_barriers = 1,
    global_barriers = 2,
    sub_groups = 4,
    narrow_scopes = 8,  ///< An atomic operation may have a scope that leaves out some who reach its object.
    atomics = 16,
    orders = 32,  ///< It has a fence, or an atomic operation that is not relaxed.
    all_features = 63,
};

/// One site, whose constant has the features.
constexpr const char* noted_features = "race features";

/// A site for each code, which is its constant. They ascend.
constexpr const char* noted_codes(bool is_local) {
    return is_local ? "local codes" : "global codes";
}

}  // namespace clarion::checks::races
