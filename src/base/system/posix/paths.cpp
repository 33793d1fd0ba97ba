#include "base/system/paths.hpp"

#include <fcntl.h>

#include "base/system/environment.hpp"

namespace clarion::base {

namespace fs = std::filesystem;

std::string text_of(const fs::path& path) {
    return path.string();
}

fs::path path_from(std::string_view text) {
    return text;
}

std::string path_for_driver(const fs::path& path) {
    return fs::absolute(path).string();
}

IncludeFolder include_folder(const fs::path& folder) {
    if (folder.native().find_first_of(" \t\r\n\"'\\") == std::string::npos) return {folder, folder / ""};
    // Quotes do not help, but an open folder has a second name. It is never closed, and is inherited: the
    // checker's rewriter reads the headers too.
    const std::string name = "/proc/self/fd/" + std::to_string(open(folder.c_str(), O_RDONLY | O_DIRECTORY));
    return {name, name + '/'};
}

fs::path home_folder() {
    return environment("HOME");
}

fs::path user_cache_folder() {
    if (fs::path chosen = environment("XDG_CACHE_HOME"); !chosen.empty()) return chosen;
    const fs::path home = home_folder();
    return home.empty() ? home : home / ".cache";
}

fs::path own_program() {
    return fs::canonical("/proc/self/exe");
}

}  // namespace clarion::base
