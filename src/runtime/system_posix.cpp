#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "runtime/system.hpp"
#include "runtime/text.hpp"

namespace clarion::detail {

long process_id() {
    return getpid();
}

std::filesystem::path user_cache_folder() {
    if (const std::string chosen = environment("XDG_CACHE_HOME"); !chosen.empty()) return chosen;
    const std::filesystem::path home = environment("HOME");
    return home.empty() ? home : home / ".cache";
}

void prefer_large_pages([[maybe_unused]] std::span<std::byte> memory) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = std::size_t{2} << 20;
    void* start = memory.data();
    std::size_t bytes = memory.size();
    if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, MADV_HUGEPAGE);
#endif
}

bool library_is_loaded(const std::string& name) {
    return dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

std::optional<std::string> library_load_error(const std::string& name) {
    if (dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return std::nullopt;
    return dlerror();
}

}  // namespace clarion::detail
