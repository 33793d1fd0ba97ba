#include "instrumented/build/cache.hpp"

#include <fmt/core.h>

#include "base/store.hpp"
#include "base/text.hpp"
#include "channel/environment.hpp"

namespace clarion::instrumented::cache {

namespace {

/// The command chose the folder: the program's own CLARION_NO_CACHE is always set.
base::Store store() {
    return base::Store(base::environment(channel::variable::cache_folder));
}

std::string key_for_this_build(std::string_view key) {
    const std::string rewriter = base::environment(channel::variable::rewriter);
    std::error_code ignored;
    return fmt::format("{} {} {}",
                       std::filesystem::last_write_time(rewriter, ignored).time_since_epoch().count(),
                       std::filesystem::file_size(rewriter, ignored), key);
}

}  // namespace

std::string load(std::string_view kind, std::string_view key) {
    return store().find(kind, key_for_this_build(key)).value_or("");
}

void save(std::string_view kind, std::string_view key, std::string_view value) {
    store().save(kind, key_for_this_build(key), value);
}

}  // namespace clarion::instrumented::cache
