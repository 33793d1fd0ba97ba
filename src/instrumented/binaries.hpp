#pragma once

// A program that is loaded from a binary can be instrumented only if its source was seen, in this run or
// another.

#include "instrumented/plugin.hpp"

namespace clarion::instrumented {

void remember_recipe(std::string_view binary, const PluginSet& plugins, const rewrite::Recipe& recipe);

/// Throws Uncheckable.
rewrite::Recipe recipe_behind(std::string_view binary, const PluginSet& plugins);

/// For a clCreateProgramWithBinary. Refuses an unknown binary if the program then gives its source.
void seek_source(intercept::Call& call, const PluginSet& plugins);

}  // namespace clarion::instrumented
