#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clarion::base {

struct StoreLimits {
    std::uintmax_t bytes = std::uintmax_t{1} << 30U;
    std::size_t entries = 8192;  ///< Each save() lists them all.
};

/// Bytes by key, on disk: all of Clarion's caches. docs/formats.md gives an entry's layout.
///
/// Entries are written by rename and checked when read, so processes share the folder without a lock. Past a
/// limit, those used longest ago are removed. A store that cannot be read or written only costs time.
class Store {
public:
    explicit Store(std::filesystem::path folder, StoreLimits limits = {})
        : folder_(std::move(folder)), limits_(limits) {}

    /// In CLARION_CACHE_DIR or the user's cache folder; nothing under CLARION_NO_CACHE.
    static std::optional<Store> from_environment();

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// Makes the folder, for its owner alone, unless it is there. False if that fails.
    [[nodiscard]] bool create_folder() const noexcept;

    /// `kind` is a word, such as "program", that keeps one client's keys apart from another's.
    [[nodiscard]] std::optional<std::string> find(std::string_view kind, std::string_view key) const noexcept;
    void save(std::string_view kind, std::string_view key, std::string_view value) const noexcept;

private:
    [[nodiscard]] std::filesystem::path path_of(std::string_view heading) const;
    void prune() const;

    std::filesystem::path folder_;
    StoreLimits limits_;
};

}  // namespace clarion::base
