#include "session/capture_folder.hpp"

#include <cstdlib>
#include <vector>

#include "base/file_error.hpp"

namespace clarion::session {

namespace fs = std::filesystem;

CaptureFolder::CaptureFolder(const fs::path& folder) : folder_(fs::absolute(folder)) {
    std::error_code error;
    was_made_ = fs::create_directory(folder_, error);
    const bool is_empty = !error && fs::is_empty(folder_, error);
    if (error) base::fail_to("create the folder", folder, error.message());
    if (!is_empty)
        base::fail_to("capture into", folder, "it is not empty; remove it, or name another with -o");
    std::string pattern = folder_ / ".unfinished-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) base::fail_to("write in", folder);
    staging_ = pattern;
}

CaptureFolder::~CaptureFolder() {
    if (is_committed_) return;
    std::error_code ignored;
    fs::remove_all(staging_, ignored);
    if (was_made_) fs::remove(folder_, ignored);
}

std::uint64_t CaptureFolder::commit() {
    is_committed_ = true;
    std::uint64_t bytes = 0;
    for (const auto& entry : fs::recursive_directory_iterator(staging_))
        bytes += entry.is_regular_file() ? entry.file_size() : 0;
    const std::vector<fs::path> parts(fs::directory_iterator(staging_), {});
    for (const fs::path& part : parts) {
        if (const fs::path target = folder_ / part.filename(); fs::exists(fs::symlink_status(target)))
            throw Error(fmt::format("'{}' was made during the run, so the capture stays in '{}'",
                                    target.string(), staging_.string()));
    }
    for (const fs::path& part : parts) fs::rename(part, folder_ / part.filename());
    std::error_code ignored;
    fs::remove(staging_, ignored);
    return bytes;
}

}  // namespace clarion::session
