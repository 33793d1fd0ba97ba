#include "base/system/special_files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <utility>

namespace clarion::base {

namespace fs = std::filesystem;

namespace {

void close_keeping_errno(int descriptor) {
    const int error = errno;
    close(descriptor);
    errno = error;
}

}  // namespace

ScratchFile::ScratchFile() {
#ifdef __linux__
    stream.reset(fdopen(memfd_create("clarion", MFD_CLOEXEC), "w"));
    if (stream) path = "/proc/self/fd/" + std::to_string(fileno(stream.get()));
#else
    stream.reset(std::tmpfile());
    if (stream) path = "/dev/fd/" + std::to_string(fileno(stream.get()));
#endif
}

ScratchFile::~ScratchFile() = default;

FileBeneath::FileBeneath(const fs::path& folder, const fs::path& name) {
    int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const auto descend = [&](const fs::path& entry, mode_t kind) {
        struct stat status {};
        if (descriptor < 0 || fstatat(descriptor, entry.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0)
            return Fault::see_errno;
        if (S_ISLNK(status.st_mode)) return Fault::link;
        if ((status.st_mode & S_IFMT) != kind) return Fault::not_regular;
        size = status.st_size;
        close_keeping_errno(std::exchange(
            descriptor, openat(descriptor, entry.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)));
        return descriptor < 0 ? Fault::see_errno : Fault::none;
    };
    for (const fs::path& part : name.parent_path()) {
        if (fault == Fault::none) fault = descend(part, S_IFDIR);
    }
    if (fault == Fault::none) fault = descend(name.filename(), S_IFREG);
    if (fault == Fault::none) stream.reset(fdopen(descriptor, "r"));
    if (stream) return;
    if (fault == Fault::none) fault = Fault::see_errno;
    close_keeping_errno(descriptor);
}

}  // namespace clarion::base
