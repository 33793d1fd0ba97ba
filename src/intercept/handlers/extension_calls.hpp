#pragma once

// What a call of an extension function means for the mirror and the tools, as far as its name gives that
// away.

#include <cstdint>
#include <span>
#include <string_view>

namespace clarion::intercept {

struct ExtensionCall {
    std::string_view name;
    std::span<const std::uintptr_t> arguments;  ///< Those past the function's own hold anything.
    std::uintptr_t result = 0;
};

/// Whether the layer has to see that function's calls.
bool needs_wrapper(std::string_view function);

/// Call it once the driver has returned.
void account_for(const ExtensionCall& call);

}  // namespace clarion::intercept
