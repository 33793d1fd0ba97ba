#include "runtime/disk_cache.hpp"

#include <fmt/core.h>

#include <tuple>

#include "runtime/files.hpp"
#include "runtime/system.hpp"
#include "runtime/text.hpp"

namespace clarion::detail {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view extension = ".clarion-cache";

}  // namespace

std::optional<DiskCache> DiskCache::from_environment() {
    if (const std::string off = environment("CLARION_NO_CACHE"); !off.empty() && off != "0")
        return std::nullopt;
    if (const std::string chosen = environment("CLARION_CACHE_DIR"); !chosen.empty())
        return DiskCache(chosen);
    const fs::path caches = user_cache_folder();
    if (caches.empty()) return std::nullopt;
    return DiskCache(caches / "clarion");
}

fs::path DiskCache::path_of(const std::string& target, const std::string& key) const {
    return folder_ / fmt::format("{:016x}{}", checksum(target + key), extension);
}

std::optional<ProgramFile> DiskCache::find(const std::string& target, const std::string& key) const {
    try {
        const fs::path path = path_of(target, key);
        ProgramFile entry = decode(read_file(path, max_program_file_size), "a cache entry");
        // The name is only a hash; the whole key decides.
        if (entry.target != target || entry.key != key) return std::nullopt;
        std::error_code ignored;
        fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
        return entry;
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

void DiskCache::store(const ProgramFile& entry) const {
    try {
        // Entries hold the source, and code that will be run.
        if (fs::create_directories(folder_)) fs::permissions(folder_, fs::perms::owner_all);
        write_file(path_of(entry.target, entry.key), encode(entry));
        evict();
    } catch (const std::runtime_error&) {
        return;
    }
}

void DiskCache::evict() const {
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
    for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
        if (file.path().extension() == extension)
            entries.emplace_back(file.last_write_time(), file.file_size(), file);
    }
    std::ranges::sort(entries, std::greater{});
    std::uintmax_t total = 0;
    for (const auto& [used, size, path] : entries) {
        total += size;
        if (total > capacity_) fs::remove(path);
    }
}

}  // namespace clarion::detail
