#include "base/files.hpp"

#include <fmt/core.h>

#include <array>
#include <fstream>
#include <random>

#include "base/file_error.hpp"

namespace clarion::base {

namespace fs = std::filesystem;

StagedFile::StagedFile(const fs::path& destination) : destination_(destination), path_(destination) {
    std::error_code error;
    const fs::file_status status = fs::status(destination, error);
    if (fs::is_directory(status))
        fail_to("write", destination, std::make_error_code(std::errc::is_a_directory).message());
    if (fs::is_other(status)) return;
    if (fs::exists(status)) {
        // A rename would replace a link instead of its target, and would ignore write protection.
        destination_ = fs::canonical(destination);
        if (!std::ofstream(destination_, std::ios::app)) fail_to("write", destination);
    }
    std::random_device random;
    path_ = destination_.parent_path() / fmt::format(".clarion-{:08x}{:08x}", random(), random());
    path_ += destination.extension();
    if (!std::ofstream(path_)) fail_to("write", destination);
    if (fs::exists(status)) fs::permissions(path_, status.permissions(), error);
}

StagedFile::~StagedFile() {
    std::error_code ignored;
    if (path_ != destination_) fs::remove(path_, ignored);
}

void StagedFile::write(std::string_view bytes) const {
    std::ofstream file(path_, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    if (!file) fail_to("write", destination_);
}

void StagedFile::commit() {
    std::error_code error;
    if (path_ != destination_) fs::rename(path_, destination_, error);
    if (error) fail_to("write", destination_, error.message());
    path_ = destination_;
}

void write_file(const fs::path& path, std::string_view bytes) {
    StagedFile file(path);
    file.write(bytes);
    file.commit();
}

std::string read_file(const fs::path& path, std::size_t limit) {
    if (std::error_code ignored; fs::is_directory(path, ignored))  // Windows would say "Permission denied".
        fail_to("read", path, std::make_error_code(std::errc::is_a_directory).message());
    std::ifstream file(path, std::ios::binary);
    if (!file) fail_to("read", path);
    std::string bytes;
    std::array<char, 65536> block{};
    while (file.read(block.data(), block.size()) || file.gcount() > 0) {
        bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
        if (bytes.size() > limit) {
            fail_to("read", path, fmt::format("it is over the limit of {} MiB", limit >> 20));
        }
    }
    if (file.bad()) fail_to("read", path);
    return bytes;
}

}  // namespace clarion::base
