#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "rewrite/unit.hpp"

namespace clarion::rewrite {

inline DriverMacro driver_macro(const RewriteRequest& request, const char* name) {
    const auto found = request.macros.find(name);
    return found != request.macros.end() ? found->second : DriverMacro{};
}

/// Clang's target that has every extension and no vendor's habits.
inline const char* portable_target(const RewriteRequest& request) {
    return request.address_bits == 32 ? "spir" : "spir64";
}

/// The one that the driver compiles for, where it is known. Assembly and intrinsics need it.
inline const char* own_target(const RewriteRequest& request) {
    constexpr std::array<std::pair<const char*, const char*>, 3> targets{
        {{"__NV_CL_C_VERSION", "nvptx64-nvidia-nvcl"},
         {"__AMDGCN__", "amdgcn-amd-amdhsa"},
         {"__x86_64__", "x86_64"}}};
    for (const auto& [macro, target] : targets) {
        if (driver_macro(request, macro).defined) return target;
    }
    return portable_target(request);
}

/// Source with the user's macros and includes resolved, and OpenCL's own names left to the driver.
struct Preprocessed {
    std::string text;
    std::string text_to_parse;      ///< The same with vendors' pragmas blanked, so offsets agree.
    std::vector<SourceLine> lines;  ///< Where each line of the text came from.
    std::map<std::size_t, std::string> unroll_pragmas;  ///< By the offset of what followed each.
    std::set<std::string> assumed_undefined;
    bool read_files = false;
    std::string error;  ///< The first, if any.
};

Preprocessed preprocess(const RewriteRequest& request);

}  // namespace clarion::rewrite
