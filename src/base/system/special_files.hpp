#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>

namespace clarion::base {

using FileStream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// A new file that others in this process can open by name, and that goes with this object.
struct ScratchFile {
    ScratchFile();
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    FileStream stream{nullptr, std::fclose};  ///< For writing. Null, with errno set, if there is no file.
    std::filesystem::path path;
};

/// A regular file within a folder that is not to be trusted, opened without following any link.
struct FileBeneath {
    enum class Fault { none, link, not_regular, see_errno };

    FileBeneath(const std::filesystem::path& folder, const std::filesystem::path& name);

    Fault fault = Fault::none;
    FileStream stream{nullptr, std::fclose};
    std::uint64_t size = 0;
};

}  // namespace clarion::base
