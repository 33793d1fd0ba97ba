#include "captured/writer.hpp"

#include <fstream>
#include <set>

#include "base/file_error.hpp"
#include "base/files.hpp"
#include "captured/files.hpp"

namespace clarion::captured {

namespace fs = std::filesystem;

namespace {

std::string_view as_chars(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Gives the bytes that were written.
std::uint64_t write_once(const fs::path& path, std::string_view header, std::string_view body) {
    std::error_code error;
    if (fs::exists(path, error)) return 0;
    fs::create_directory(path.parent_path(), error);
    base::StagedFile staged(path);
    std::ofstream file(staged.path(), std::ios::binary);
    file << header << body;
    file.close();
    if (!file) base::fail_to("write", path);
    staged.commit();
    return header.size() + body.size();
}

std::set<fs::path> files_named_by(const Manifest& manifest) {
    std::set<fs::path> names;
    for (const Program& program : manifest.programs) {
        for (const Unit& unit : program.units) {
            for (const SourceFile& file : unit.files) names.insert(source_name(file.text));
        }
    }
    for (const Launch& launch : manifest.launches) {
        for (const Storage& storage : launch.storages)
            names.insert({contents_name(storage.before), contents_name(storage.after)});
    }
    return names;
}

}  // namespace

Hash hash_of_contents(std::span<const std::byte> bytes) {
    return hash_of_file(contents_header(bytes.size()), as_chars(bytes));
}

Stored store_contents(const fs::path& folder, std::span<const std::byte> bytes) {
    const Hash hash = hash_of_contents(bytes);
    return {hash, write_once(folder / contents_name(hash), contents_header(bytes.size()), as_chars(bytes))};
}

Stored store_source(const fs::path& folder, std::string_view text) {
    const Hash hash = hash_of_file("", text);
    return {hash, write_once(folder / source_name(hash), "", text)};
}

void finish(const fs::path& folder, const Manifest& manifest) {
    const std::string json = to_json(manifest);
    if (json.size() > max_manifest_bytes)
        base::fail_to(
            "write", folder / manifest_name,
            fmt::format("it is over the limit of {} MiB; capture fewer launches", max_manifest_bytes >> 20U));
    base::write_file(folder / manifest_name, json);
    const std::set<fs::path> named = files_named_by(manifest);
    std::error_code ignored;
    for (const fs::path part : {"data", "sources"}) {
        if (fs::is_symlink(folder / part, ignored)) continue;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder / part, ignored)) {
            if (!named.contains(part / entry.path().filename())) fs::remove(entry, ignored);
        }
    }
}

}  // namespace clarion::captured
