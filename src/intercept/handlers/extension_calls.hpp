#pragma once

// What a call of an unknown extension function means for the mirror and the tools, as far as its name gives
// that away.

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

/// Whether launches may come of it that no tool can replace.
bool may_hide_launches(std::string_view function);

/// The driver has queued a command that no tool saw.
void account_for_unseen_command(std::string_view function);

/// Call it once the driver has returned.
void account_for(const ExtensionCall& call);

}  // namespace clarion::intercept
