#include "captured/folder.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "base/system/special_files.hpp"
#include "captured/files.hpp"

namespace clarion::captured {

namespace fs = std::filesystem;

namespace {

/// A regular file within the folder.
class Member {
public:
    Member(const fs::path& folder, std::string name)
        : folder_(folder), name_(std::move(name)), file_(folder, name_) {
        using Fault = base::FileBeneath::Fault;
        if (file_.fault == Fault::link) refuse("is reached by a symbolic link");
        if (file_.fault == Fault::not_regular) refuse("is not a regular file");
        if (file_.fault == Fault::see_errno) refuse_for_errno();
    }

    [[nodiscard]] std::uint64_t size() const { return file_.size; }

    void require_at_most(std::size_t limit) const {
        if (file_.size > limit) refuse(fmt::format("is over the limit of {} MiB", limit >> 20U));
    }

    void require_contents(std::uint64_t size) const {
        const std::uint64_t wanted = contents_header(size).size() + size;
        if (file_.size != wanted) refuse(fmt::format("has {} bytes, but should have {}", file_.size, wanted));
    }

    void read_into(char* data, std::size_t count) const {
        if (count == 0 || std::fread(data, count, 1, file_.stream.get()) == 1) return;
        if (std::feof(file_.stream.get()) != 0) refuse("is cut short");
        refuse_for_errno();
    }

    [[nodiscard]] std::string text(std::size_t count) const {
        std::string bytes(count, '\0');
        read_into(bytes.data(), count);
        return bytes;
    }

    [[noreturn]] void refuse(std::string_view fault) const {
        throw BadCapture(fmt::format("the capture '{}' is damaged: {} {}", folder_.string(), name_, fault));
    }

private:
    [[noreturn]] void refuse_for_errno() const {
        refuse(errno == ENOENT ? "is missing" : "cannot be read: " + std::generic_category().message(errno));
    }

    fs::path folder_;
    std::string name_;
    base::FileBeneath file_;
};

Manifest read_manifest(const fs::path& folder) {
    std::error_code error;
    const auto refuse = [&](std::string_view cause) {
        throw BadCapture(fmt::format("cannot open the capture '{}': {}", folder.string(), cause));
    };
    if (!fs::is_directory(folder, error)) refuse(error ? error.message() : "it is not a folder");
    if (fs::symlink_status(folder / manifest_name, error).type() == fs::file_type::not_found)
        refuse(fmt::format("it has no {}; 'clarion capture -o FOLDER' makes one", manifest_name));
    const Member file(folder, std::string(manifest_name));
    file.require_at_most(max_manifest_bytes);
    const std::string json = file.text(file.size());
    Manifest manifest;
    try {
        manifest = parse_manifest(json);
    } catch (const Error& fault) {
        refuse(fault.what());
    }
    return manifest;
}

}  // namespace

Folder::Folder(fs::path path) : path_(std::move(path)), manifest_(read_manifest(path_)) {
    std::set<Hash> texts;
    for (const Program& program : manifest_.programs) {
        for (const Unit& unit : program.units) {
            for (const SourceFile& file : unit.files) texts.insert(file.text);
        }
    }
    for (const Hash& hash : texts) Member(path_, source_name(hash)).require_at_most(max_source_bytes);

    std::set<std::pair<Hash, std::uint64_t>> contents;
    for (const Launch& launch : manifest_.launches) {
        for (const Storage& storage : launch.storages)
            contents.insert({{storage.before, storage.size}, {storage.after, storage.size}});
    }
    for (const auto& [hash, size] : contents) {
        if (!hash.empty()) Member(path_, contents_name(hash)).require_contents(size);
    }
}

base::Array Folder::contents(const Hash& hash, std::uint64_t size) const {
    const Member file(path_, contents_name(hash));
    file.require_contents(size);
    const std::string header = contents_header(size);
    if (file.text(header.size()) != header) file.refuse("is not a flat array of bytes");
    base::Array array{{{Scalar::uint8, 1}, {size}}, std::vector<std::byte>(size)};
    char* const bytes = reinterpret_cast<char*>(array.bytes.data());
    file.read_into(bytes, size);
    if (hash_of_file(header, {bytes, size}) != hash) file.refuse("does not match its hash");
    return array;
}

std::vector<std::vector<SourceText>> Folder::sources(const Program& program) const {
    std::vector<std::vector<SourceText>> units;
    std::uint64_t total = 0;
    for (const Unit& unit : program.units) {
        std::vector<SourceText>& texts = units.emplace_back();
        for (const SourceFile& source : unit.files) {
            const Member file(path_, source_name(source.text));
            total += file.size();
            if (total > max_source_bytes)
                file.refuse(
                    fmt::format("takes its program over the limit of {} MiB", max_source_bytes >> 20U));
            texts.push_back(
                {(path_ / source_name(source.text)).string(), file.text(file.size()), source.includes});
            if (hash_of_file("", texts.back().text) != source.text)
                file.refuse("does not match its hash; to try an edit, give a copy to --source");
        }
    }
    return units;
}

}  // namespace clarion::captured
