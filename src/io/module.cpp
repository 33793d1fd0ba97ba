#include "io/module.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include "base/installation.hpp"
#include "base/system/libraries.hpp"

namespace clarion::io {

namespace fs = std::filesystem;

namespace {

fs::path module_file(const Module& module) {
    return base::parts_folder() / fmt::format("{}.so", module.name);
}

}  // namespace

bool is_built(const Module& module) {
    return fs::exists(module_file(module));
}

void check_built(const Module& module) {
    if (!is_built(module)) {
        throw Error(
            fmt::format("this needs {}, which this build of Clarion lacks (there is no '{}'); on Linux, "
                        "install Clarion's Debian package, or install {} and then build Clarion from its "
                        "source, with pip or with CMake's -D{}=ON",
                        module.library, module_file(module).string(), module.package, module.option));
    }
}

const void* load_module(const Module& module) {
    check_built(module);
    // Never closed: these libraries start threads and register exit handlers.
    std::string reason;
    void* entry = base::load_symbol(module_file(module), "clarion_module", reason);
    if (entry == nullptr) {
        throw Error(fmt::format(
            "this needs {}, which cannot be loaded ({}); on Debian or Ubuntu: sudo apt install {}",
            module.library, reason,
            module.runtime_packages.empty() ? module.package : module.runtime_packages));
    }
    return reinterpret_cast<const void* (*)()>(entry)();
}

}  // namespace clarion::io
