#pragma once

#include <string_view>

namespace clarion::io {

/// A shared object in lib/clarion that links one large library, so that only the commands that use the
/// library wait for it to load. Its C function clarion_module() gives its interface, a struct of functions.
struct Module {
    std::string_view name;
    std::string_view library;
    std::string_view package;  ///< Debian's and Ubuntu's, to build it.
    std::string_view option;   ///< CMake's.
    /// What to install to run the module of a wheel or an archive. Empty for a library whose file changes its
    /// name with each release, and whose module those therefore lack.
    std::string_view runtime_packages{};
};

/// Whether this build of Clarion has the module.
bool is_built(const Module& module);

/// Throws an Error that names the missing package if it has not.
void check_built(const Module& module);

/// Gives the module's interface, which lives until the process ends. An Error names the missing package.
const void* load_module(const Module& module);

template <class Interface>
const Interface& load() {
    return *static_cast<const Interface*>(load_module(Interface::module));
}

}  // namespace clarion::io
