#include "instrumented/binaries.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "channel/environment.hpp"
#include "instrumented/build/cache.hpp"
#include "intercept/source_fallback/source_fallback.hpp"

namespace clarion::instrumented {

namespace {

constexpr const char* keep_binaries = "CLARION_KEEP_BINARIES";

/// A recipe serves only the plug-ins that it was made for.
std::string key_for(std::string_view binary, const PluginSet& plugins) {
    return fmt::format("{} {}", fmt::join(plugins.instrumentation.plugins, ","), binary);
}

/// False for a call that is not valid.
bool has_unknown_binary(const intercept::Call& call, const PluginSet& plugins) {
    using intercept::Param;
    const auto* binaries = call.get<const char* const*>(Param::binaries);
    const auto* lengths = call.get<const std::size_t*>(Param::lengths);
    if (binaries == nullptr || lengths == nullptr) return false;
    for (std::size_t index = 0; index < call.list(Param::device_list).size(); ++index) {
        if (binaries[index] == nullptr) return false;
        if (cache::load("binary", key_for({binaries[index], lengths[index]}, plugins)).empty()) return true;
    }
    return false;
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
    if (base::environment(keep_binaries) == "1" || base::environment(channel::variable::rewriter).empty())
        return;
    if (!has_unknown_binary(call, plugins) || !intercept::refuse_if_source_follows(call)) return;
    channel::journal::record(
        {.kind = "api-error",
         .is_note = true,
         .title = "cached binary refused",
         .message = fmt::format(
             "the checker failed clCreateProgramWithBinary with CL_INVALID_BINARY, so that the program "
             "builds these kernels from source and they can be checked; {}=1 turns that off",
             keep_binaries)},
        {{"called", call.stack()}});
}

}  // namespace clarion::instrumented
