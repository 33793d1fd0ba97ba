#include "base/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

namespace clarion::base {

namespace {

std::vector<char*> c_strings(const std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

/// Unlike a pipe, a file in memory can neither block nor raise SIGPIPE in the parent.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes = "") : descriptor_(memfd_create("clarion", MFD_CLOEXEC)) {
        if (pwrite(descriptor_, bytes.data(), bytes.size(), 0) == static_cast<ssize_t>(bytes.size())) return;
        const int error = errno;
        close(descriptor_);
        throw std::system_error(error, std::generic_category());
    }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile() { close(descriptor_); }

    [[nodiscard]] int descriptor() const { return descriptor_; }

    [[nodiscard]] std::string contents() const {
        std::string bytes(static_cast<std::size_t>(lseek(descriptor_, 0, SEEK_END)), '\0');
        return pread(descriptor_, bytes.data(), bytes.size(), 0) >= 0 ? bytes : "";
    }

private:
    int descriptor_;
};

}  // namespace

pid_t spawn(const Child& child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < std::ssize(child.streams); ++stream) {
        if (child.streams[stream] != Child::inherited)
            posix_spawn_file_actions_adddup2(&actions, child.streams[stream], stream);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (child.blocked_signals != nullptr) {
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
        posix_spawnattr_setsigmask(&attributes, child.blocked_signals);
    }
    pid_t id = 0;
    const int error = posix_spawnp(&id, child.command.front().c_str(), &actions, &attributes,
                                   c_strings(child.command).data(),
                                   child.environment ? c_strings(*child.environment).data() : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category());
    return id;
}

ChildOutput output_of(Child child, std::string_view input) {
    const MemoryFile in(input);
    const MemoryFile out;
    const MemoryFile err;
    child.streams = {in.descriptor(), out.descriptor(), err.descriptor()};
    const pid_t id = spawn(child);
    while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) continue;
    return {out.contents(), err.contents()};
}

}  // namespace clarion::base
