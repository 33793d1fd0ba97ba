#include "session/environment.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <unistd.h>
#include <clarion/error.hpp>

#include "base/installation.hpp"
#include "base/text.hpp"
#include "channel/environment.hpp"
#include "channel/parts.hpp"

namespace clarion::session {

namespace fs = std::filesystem;

namespace {

fs::path installed_part(const fs::path& name) {
    fs::path file = base::parts_folder() / name;
    if (!fs::exists(file)) throw Error(fmt::format("there is no '{}'; install Clarion again", file.string()));
    if (file.string().find_first_of(":;") != std::string::npos) {
        throw Error(fmt::format(
            "a loader's list of paths cannot hold '{}'; move Clarion to a path without ':' or ';'",
            file.string()));
    }
    return file;
}

/// The last layer is the nearest to the program. An enclosing run's is replaced.
std::string layers() {
    const fs::path own = installed_part(channel::layer_name);
    std::vector<std::string> files = base::split(base::environment("OPENCL_LAYERS"), ":");
    std::erase_if(files, [&own](const fs::path& file) { return file.filename() == own.filename(); });
    files.push_back(own);
    return fmt::to_string(fmt::join(files, ":"));
}

std::string library_path() {
    const std::string shim = shim_file().parent_path();
    const std::string usual = base::environment("LD_LIBRARY_PATH");
    return usual.empty() ? shim : shim + ":" + usual;
}

/// The system's, which is not the one that a wheel's command runs on.
std::string usual_loader() {
    void* handle = dlopen("libOpenCL.so.1", RTLD_LAZY);
    link_map* loader = nullptr;
    const bool is_real = handle != nullptr && dlinfo(handle, RTLD_DI_LINKMAP, &loader) == 0 &&
                         !channel::is_shim(loader->l_name);
    // Inside another run, that one knows.
    return is_real ? fs::absolute(loader->l_name).string()
                   : base::environment(channel::variable::usual_loader);
}

/// The first library hides the others' functions. An enclosing run's is replaced.
std::string preloads(const fs::path& own) {
    std::vector<std::string> files = base::split(base::environment("LD_PRELOAD"), ": ");
    std::erase_if(files, [&own](const fs::path& file) { return file.filename() == own.filename(); });
    // This list cannot hold a blank, but the library path can, and leads to the same folder.
    files.insert(files.begin(), own.string().find(' ') == std::string::npos ? own : own.filename());
    return fmt::to_string(fmt::join(files, ":"));
}

/// Without the library, each process reports that its heap was not checked.
Variables heap_library_variables() {
    const fs::path library = shim_file().replace_filename(channel::heap_name);
    if (!fs::exists(library)) return {};
    // AddressSanitizer's shared runtime would refuse to come second.
    return {{"LD_PRELOAD", preloads(library)},
            {"ASAN_OPTIONS", "verify_asan_link_order=0:" + base::environment("ASAN_OPTIONS")}};
}

}  // namespace

fs::path shim_file() {
    return installed_part(channel::shim_name);
}

std::vector<std::string> environment_with_layer(Variables changes) {
    // Recent loaders would refuse a layer that cannot be unloaded, and unload drivers before the tools' last
    // calls.
    changes.insert({{"OPENCL_LAYERS", layers()},
                    {"OCL_ICD_FORCE_LEGACY_TERMINATION", "1"},
                    {"LD_LIBRARY_PATH", library_path()},
                    {channel::variable::usual_loader, usual_loader()}});
    if (changes[channel::variable::tool] == "check") changes.merge(heap_library_variables());
    std::vector<std::string> entries;
    for (char** next = environ; *next != nullptr; ++next) {
        const std::string_view entry = *next;
        if (!changes.contains(entry.substr(0, entry.find('=')))) entries.emplace_back(entry);
    }
    for (const auto& [name, value] : changes) {
        if (!value.empty()) entries.push_back(fmt::format("{}={}", name, value));
    }
    return entries;
}

}  // namespace clarion::session
