#pragma once

#include "instrumented/plugin.hpp"
#include "intercept/tool.hpp"

namespace clarion::instrumented {

using KernelFilter = std::function<bool(std::string_view kernel)>;

/// What --kernel asked for; empty for all.
KernelFilter kernel_filter();

/// Builds an instrumented program beside each of the program's own, and launches its kernels in their place.
/// `fallback` serves where that fails with `requested`. It ends a launch's call, so its turn is the last.
/// A kernel that `is_wanted` turns down runs as it is, unless its program has program-scope variables.
std::unique_ptr<intercept::Tool> make_tool(PluginSet requested, PluginSet fallback,
                                           KernelFilter is_wanted = {});

}  // namespace clarion::instrumented
