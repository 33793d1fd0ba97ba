#include "session/environment.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <clarion/error.hpp>

#include <cstdlib>
#include <map>

#include "base/installation.hpp"
#include "base/store.hpp"
#include "base/text.hpp"
#include "channel/environment.hpp"
#include "intercept/shim/shim.hpp"

namespace clarion::session {

namespace fs = std::filesystem;

namespace {

fs::path rewriter_file() {
    return base::parts_folder() / "check_rewriter";
}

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

/// The last layer is the nearest to the program. An enclosing run's checker is replaced.
std::string layers() {
    const fs::path checker = installed_part(intercept::layer_name);
    std::vector<std::string> files = base::split(base::environment("OPENCL_LAYERS"), ":");
    std::erase_if(files, [&checker](const fs::path& file) { return file.filename() == checker.filename(); });
    files.push_back(checker);
    return fmt::to_string(fmt::join(files, ":"));
}

std::string library_path() {
    const std::string front = front_file().parent_path();
    const std::string usual = base::environment("LD_LIBRARY_PATH");
    return usual.empty() ? front : front + ":" + usual;
}

std::string usual_loader() {
    void* handle = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD);
    link_map* loader = nullptr;
    const bool is_real = handle != nullptr && dlinfo(handle, RTLD_DI_LINKMAP, &loader) == 0 &&
                         !intercept::is_front(loader->l_name);
    // Inside another run, that one knows.
    return is_real ? fs::absolute(loader->l_name).string()
                   : base::environment(channel::variable::usual_loader);
}

fs::path cache_folder(const RunFolder& run) {
    const auto store = base::Store::from_environment();
    if (store && store->create_folder() && access(store->folder().c_str(), R_OK | W_OK | X_OK) == 0)
        return fs::absolute(store->folder());
    fs::path folder = run.path() / "cache";
    fs::create_directory(folder);
    return folder;
}

fs::path made_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        throw Error(fmt::format("cannot create the folder '{}': {}", folder.string(), error.message()));
    return fs::absolute(folder);
}

}  // namespace

RunFolder::RunFolder() {
    const std::string chosen = base::environment("TMPDIR");
    const fs::path parent = fs::absolute(chosen.empty() ? "/tmp" : chosen);
    std::string pattern = parent / "clarion-check-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
        throw Error(fmt::format("cannot create a folder in '{}': {}; set TMPDIR to another", parent.string(),
                                std::generic_category().message(errno)));
    }
    path_ = pattern;
}

RunFolder::~RunFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path front_file() {
    return installed_part(intercept::front_name);
}

bool has_rewriter() {
    return fs::exists(rewriter_file());
}

std::vector<std::string> checking_environment(const RunFolder& run, const CheckChoice& checks) {
    const std::map<std::string, std::string, std::less<>> changes{
        {"OPENCL_LAYERS", layers()},
        {"LD_LIBRARY_PATH", library_path()},
        {channel::variable::usual_loader, usual_loader()},
        {channel::variable::run_folder, run.path()},
        {channel::variable::cache_folder, cache_folder(run)},
        {channel::variable::rewriter, has_rewriter() ? rewriter_file() : ""},
        {channel::variable::flags, fmt::to_string(fmt::join(checks.flags, ","))},
        {channel::variable::dump_folder, checks.dump_folder.empty() ? "" : made_folder(checks.dump_folder)},
        // A program that reloads a binary from its own cache hides the source.
        {"CLARION_NO_CACHE", "1"},
        {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
        {"PYOPENCL_NO_CACHE", "1"},
    };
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
