#pragma once

#include "instrumented/plugin.hpp"

namespace clarion::instrumented {

/// A way to build one recipe.
struct Variant {
    std::string definitions;     ///< From Plugin::definitions.
    std::size_t group_size = 0;  ///< If not 0, spend no more registers than let a group this large run.

    auto operator<=>(const Variant&) const = default;
};

/// Throws Uncheckable.
Owned<cl_program> compile(const Context& context, cl_device_id device, const rewrite::Recipe& recipe,
                          const PluginSet& plugins, const Variant& variant);

}  // namespace clarion::instrumented
