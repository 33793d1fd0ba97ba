#include "base/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <tuple>
#include <vector>

#include "base/checksum.hpp"
#include "base/system/paths.hpp"
#include "base/text.hpp"

namespace clarion::base {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view entry_extension = ".clarion-store";
constexpr std::size_t entry_checksum_size = 16;

std::string hex_checksum(std::string_view bytes) {
    return fmt::format("{:016x}", checksum(bytes));
}

/// All of an entry that comes before its value.
std::string entry_heading(std::string_view kind, std::string_view key) {
    return fmt::format("clarion-store 1 {} {}\n{}", kind, key.size(), key);
}

bool is_hash(std::string_view text) {
    return text.size() == 16 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// As "unit-0123456789abcdef-1f-bc3" is.
bool is_unversioned_check_entry(const fs::path& file) {
    const std::vector<std::string> parts = fields(text_of(file.filename()), '-');
    if (parts.size() < 4 || (parts[0] != "unit" && parts[0] != "macros" && !parts[0].starts_with("binary")))
        return false;
    return is_hash(parts[parts.size() - 3]);
}

/// Release 0.3 had two caches in this folder, and nothing else would remove their files.
void remove_unversioned_entries(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
        if (file.extension() == ".clarion-cache" && is_hash(text_of(file.stem()))) fs::remove(file, ignored);
    }
    bool emptied = false;
    for (const fs::path& file : fs::directory_iterator(folder / "check", ignored)) {
        if (is_unversioned_check_entry(file)) emptied |= fs::remove(file, ignored);
    }
    // This fails, as it should, if the folder holds anything else.
    if (emptied && !fs::is_symlink(folder / "check")) fs::remove(folder / "check", ignored);
}

}  // namespace

std::optional<Store> Store::from_environment() {
    if (const std::string off = environment("CLARION_NO_CACHE"); !off.empty() && off != "0")
        return std::nullopt;
    if (const std::string chosen = environment("CLARION_CACHE_DIR"); !chosen.empty())
        return Store(path_from(chosen));
    if (const fs::path caches = user_cache_folder(); !caches.empty()) return Store(caches / "clarion");
    return std::nullopt;
}

bool Store::create_folder() const noexcept {
    std::error_code error;
    // Entries hold users' source, and code that will be run.
    if (fs::create_directories(folder_, error)) fs::permissions(folder_, fs::perms::owner_all, error);
    return fs::is_directory(folder_, error);
}

fs::path Store::path_of(std::string_view heading) const {
    return folder_ / hex_checksum(heading).append(entry_extension);
}

std::optional<std::string> Store::find(std::string_view kind, std::string_view key) const noexcept try {
    const std::string heading = entry_heading(kind, key);
    const fs::path path = path_of(heading);
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error || size < heading.size() + entry_checksum_size || size > limits_.bytes) return std::nullopt;
    std::string bytes(size, '\0');
    std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));

    const std::string_view checked = std::string_view(bytes).substr(0, size - entry_checksum_size);
    // The name is only a hash; the whole key decides.
    if (!checked.starts_with(heading) || !bytes.ends_with(hex_checksum(checked))) return std::nullopt;
    fs::last_write_time(path, fs::file_time_type::clock::now(), error);
    return std::string(checked.substr(heading.size()));
} catch (const std::exception&) {
    return std::nullopt;
}

void Store::save(std::string_view kind, std::string_view key, std::string_view value) const noexcept try {
    std::string bytes = entry_heading(kind, key);
    const fs::path path = path_of(bytes);
    bytes += value;
    bytes += hex_checksum(bytes);
    if (bytes.size() > limits_.bytes || !create_folder()) return;

    // With an entry's extension, it is pruned like one if the process dies here.
    std::random_device random;
    const fs::path staged = folder_ / fmt::format(".{:08x}{:08x}{}", random(), random(), entry_extension);
    std::ofstream file(staged, std::ios::binary);
    std::error_code error;
    fs::permissions(staged, fs::perms::owner_read | fs::perms::owner_write, error);
    file.write(bytes.data(), std::ssize(bytes));
    file.close();
    if (file) fs::rename(staged, path, error);
    if (!file || error) fs::remove(staged, error);
    prune();
} catch (const std::exception&) {
    return;
}

void Store::prune() const {
    remove_unversioned_entries(folder_);
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
    std::error_code gone;  // Another process may be pruning too.
    for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
        if (file.path().extension() != entry_extension) continue;
        const std::uintmax_t size = file.file_size(gone);
        if (!gone) entries.emplace_back(file.last_write_time(gone), size, file.path());
    }
    std::ranges::sort(entries, std::greater{});
    std::uintmax_t bytes = 0;
    std::size_t count = 0;
    for (const auto& [used, size, path] : entries) {
        bytes += size;
        if (++count > limits_.entries || bytes > limits_.bytes) fs::remove(path, gone);
    }
}

}  // namespace clarion::base
