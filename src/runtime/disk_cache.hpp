#pragma once

#include <filesystem>
#include <optional>

#include "runtime/program_file.hpp"

namespace clarion::detail {

/// Built programs, a file each. Entries are written by rename and checked when read, so processes share
/// the folder without a lock. A cache that cannot be read or written only costs time: nothing throws.
class DiskCache {
public:
    /// Past `capacity` bytes, the entries used longest ago are removed.
    explicit DiskCache(std::filesystem::path folder, std::uintmax_t capacity = std::uintmax_t{1} << 30U)
        : folder_(std::move(folder)), capacity_(capacity) {}

    /// In CLARION_CACHE_DIR or the user's cache folder; nothing under CLARION_NO_CACHE.
    static std::optional<DiskCache> from_environment();

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    [[nodiscard]] std::optional<ProgramFile> find(const std::string& target, const std::string& key) const;
    void store(const ProgramFile& entry) const;

private:
    [[nodiscard]] std::filesystem::path path_of(const std::string& target, const std::string& key) const;
    void evict() const;

    std::filesystem::path folder_;
    std::uintmax_t capacity_;
};

}  // namespace clarion::detail
