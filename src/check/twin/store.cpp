#include "check/twin/store.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "check/environment.hpp"
#include "runtime/files.hpp"
#include "runtime/text.hpp"

namespace clarion::check::store {

namespace fs = std::filesystem;

namespace {

fs::path entry_for(std::string_view subject, std::string_view key) {
    std::error_code ignored;
    const auto rewriter = fs::last_write_time(detail::environment(variable::rewriter), ignored);
    return fs::path(detail::environment(variable::cache_folder)) /
           fmt::format("{}-{:016x}-{:x}-{:x}", subject, std::hash<std::string_view>{}(key), key.size(),
                       static_cast<std::uint64_t>(rewriter.time_since_epoch().count()));
}

}  // namespace

std::string load(std::string_view subject, std::string_view key) {
    std::ostringstream bytes;
    bytes << std::ifstream(entry_for(subject, key), std::ios::binary).rdbuf();
    return std::move(bytes).str();
}

void save(std::string_view subject, std::string_view key, std::string_view value) {
    try {
        detail::write_file(entry_for(subject, key), value);
    } catch (const std::runtime_error&) {
        // The entry is then made again when it is next needed.
    }
}

}  // namespace clarion::check::store
