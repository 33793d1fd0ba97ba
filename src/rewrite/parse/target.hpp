#pragma once

#include <array>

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

}  // namespace clarion::rewrite
