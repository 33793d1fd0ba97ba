#include "instrumented/binaries.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "channel/environment.hpp"
#include "instrumented/build/cache.hpp"
#include "intercept/source_fallback/source_fallback.hpp"

namespace clarion::instrumented {

namespace {

/// A recipe serves only the plug-ins that it was made for.
std::string key_for(std::string_view binary, const PluginSet& plugins) {
    return fmt::format("{} {}", fmt::join(plugins.instrumentation.plugins, ","), binary);
}

}  // namespace

void remember_recipe(std::string_view binary, const PluginSet& plugins, const rewrite::Recipe& recipe) {
    cache::save("binary", key_for(binary, plugins), encode(recipe));
}

rewrite::Recipe recipe_behind(std::string_view binary, const PluginSet& plugins) {
    if (rewrite::Recipe recipe; decode(cache::load("binary", key_for(binary, plugins)), recipe))
        return recipe;
    throw Uncheckable(
        "its program was loaded from a binary whose source Clarion has not seen; make the binary, or "
        "refill the program's cache, under this command with the same flags");
}

void seek_source(intercept::Call& call, const PluginSet& plugins) {
    const auto is_known = [&](std::string_view binary) {
        return !cache::load("binary", key_for(binary, plugins)).empty();
    };
    if (base::environment(channel::variable::rewriter).empty() ||
        !intercept::refuse_unknown_binary(call, is_known))
        return;
    channel::journal::record(
        {.kind = "api-error",
         .is_note = true,
         .title = "cached binary refused",
         .message = fmt::format(
             "the checker failed clCreateProgramWithBinary with CL_INVALID_BINARY, so that the program "
             "builds these kernels from source and they can be checked; {}=1 turns that off",
             intercept::keep_binaries)},
        {{"called", call.stack()}});
}

}  // namespace clarion::instrumented
