#include "base/system/special_files.hpp"

#include <fmt/core.h>

#include <random>

#include "base/system/windows/win32.hpp"

namespace clarion::base {

namespace fs = std::filesystem;

ScratchFile::ScratchFile() {
    std::random_device random;
    path = fs::temp_directory_path() / fmt::format("clarion-{:08x}{:08x}", random(), random());
    stream.reset(_wfopen(path.c_str(), L"wbT"));  // T keeps it in memory while there is room.
}

ScratchFile::~ScratchFile() {
    stream.reset();
    DeleteFileW(path.c_str());
}

FileBeneath::FileBeneath(const fs::path& folder, const fs::path& name) {
    fs::path path = folder;
    for (const fs::path& part : name) {
        WIN32_FIND_DATAW entry{};
        const HANDLE search = FindFirstFileW((path /= part).c_str(), &entry);
        if (search == INVALID_HANDLE_VALUE) break;  // _wfopen() will say why.
        FindClose(search);
        // Other reparse points, such as those of files in a cloud, lead nowhere else.
        if ((entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
            IsReparseTagNameSurrogate(entry.dwReserved0)) {
            fault = Fault::link;
            return;
        }
    }
    path = folder / name;
    std::error_code error;
    if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
        fault = Fault::not_regular;
        return;
    }
    size = fs::file_size(path, error);
    stream.reset(_wfopen(path.c_str(), L"rb"));
    if (!stream) fault = Fault::see_errno;
}

}  // namespace clarion::base
