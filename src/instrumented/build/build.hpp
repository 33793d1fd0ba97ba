#pragma once

// From a program's source to its instrumented build, in the order of the steps. They throw Uncheckable.

#include "instrumented/plugin.hpp"
#include "intercept/build.hpp"

namespace clarion::instrumented {

/// A build's options, sorted by who needs them.
struct BuildOptions {
    std::string directives;  ///< -D and -U as lines of source, for the rewriter.
    std::vector<std::string> include_folders;

    /// -D options with quotes or backslashes, which each driver reads in its own way and so is asked about.
    std::string quoted_definitions;
    std::vector<std::string> quoted_names;

    std::string for_compiler;  ///< Those that bear on the generated code.
};

BuildOptions sort_options(std::string_view options);

/// What the device's compiler, given these options, has predefined under these names. Another preprocessor
/// would silently take other branches than the driver, so it is asked, with a kernel; answers are cached.
rewrite::DriverMacros ask_driver(Context& context, cl_device_id device, const std::string& options,
                                 const std::vector<std::string>& names);

/// The names that programs test most, and those that choose the language.
std::vector<std::string> usual_macro_names(cl_device_id device);

/// "the program of kernel 'blur' and 2 others", for the user who waits.
std::string program_with(const std::vector<std::string>& kernels);

/// Has the rewriter read the source as this device's compiler does.
rewrite::Unit rewrite_source(Context& context, cl_device_id device, const std::string& source,
                             const intercept::Build& build, const rewrite::Instrumentation& instrumentation);

/// A way to build one recipe.
struct Variant {
    std::string definitions;     ///< From Plugin::definitions.
    std::size_t group_size = 0;  ///< If not 0, spend no more registers than let a group this large run.

    auto operator<=>(const Variant&) const = default;
};

Owned<cl_program> compile(const Context& context, cl_device_id device, const rewrite::Recipe& recipe,
                          const PluginSet& plugins, const Variant& variant);

}  // namespace clarion::instrumented
