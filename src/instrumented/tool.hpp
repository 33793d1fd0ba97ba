#pragma once

#include "instrumented/plugin.hpp"
#include "intercept/tool.hpp"

namespace clarion::instrumented {

/// Builds an instrumented program beside each of the program's own, and launches its kernels in their place.
/// `fallback` serves where that fails with `requested`. It ends a launch's call, so its turn is the last.
std::unique_ptr<intercept::Tool> make_tool(PluginSet requested, PluginSet fallback);

}  // namespace clarion::instrumented
