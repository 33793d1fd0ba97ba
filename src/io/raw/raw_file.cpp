#include "io/raw/raw_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <clarion/error.hpp>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

namespace clarion::io {

namespace {

/// Fails if the caller closed the stream, even if a file of ours, marked close-on-exec, now has its number.
int copy_of_standard(int standard) {
    if (fcntl(standard, F_GETFD) == 0) return fcntl(standard, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    errno = EBADF;
    return -1;
}

/// The caller may have made a standard stream non-blocking.
bool is_worth_retrying() {
    return errno == EINTR || errno == EAGAIN;
}

}  // namespace

Descriptor::~Descriptor() {
    if (number >= 0) close(number);
}

RawFile::RawFile(const std::filesystem::path& name, const std::filesystem::path& path, bool is_input)
    : is_input_(is_input),
      name_(name != "-" ? fmt::format("'{}'", name.string())
            : is_input  ? "standard input"
                        : "standard output") {
    file_.number = name == "-" ? copy_of_standard(is_input ? STDIN_FILENO : STDOUT_FILENO)
                               : open(path.c_str(), (is_input ? O_RDONLY : O_WRONLY) | O_CLOEXEC);
    if (file_.number < 0) fail();
    // A pipe holds 64 KiB at first, so its two ends would take turns 400 times for one 4K frame.
    constexpr int unprivileged_limit = 1 << 20;
    const int size = fcntl(file_.number, F_GETPIPE_SZ);
    if (size > 0 && size < unprivileged_limit) fcntl(file_.number, F_SETPIPE_SZ, unprivileged_limit);
}

void RawFile::fail() const {
    throw Error(fmt::format("cannot {} {}: {}", is_input_ ? "read" : "write to", name_,
                            std::generic_category().message(errno)));
}

bool RawFile::is_terminal() const {
    return isatty(file_.number) != 0;
}

bool RawFile::is_at(const std::filesystem::path& path) const {
    struct stat own {};
    struct stat other {};
    return fstat(file_.number, &own) == 0 && stat(path.c_str(), &other) == 0 && own.st_dev == other.st_dev &&
           own.st_ino == other.st_ino && (S_ISREG(own.st_mode) || S_ISFIFO(own.st_mode));
}

RawInput::RawInput(const std::filesystem::path& path) : RawFile(path, path, true) {
    interruption_.number = eventfd(0, EFD_CLOEXEC);
    if (interruption_.number < 0) fail();
}

std::size_t RawInput::read(std::span<std::byte> bytes) const {
    std::size_t filled = 0;
    while (filled < bytes.size()) {
        std::array<pollfd, 2> ready{{{file_.number, POLLIN, 0}, {interruption_.number, POLLIN, 0}}};
        const bool polled = poll(ready.data(), ready.size(), -1) > 0;
        if (ready[1].revents != 0) break;
        const ssize_t count = polled ? ::read(file_.number, &bytes[filled], bytes.size() - filled) : -1;
        if (count == 0) break;
        if (count < 0 && !is_worth_retrying()) fail();
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    return filled;
}

void RawInput::interrupt() const {
    eventfd_write(interruption_.number, 1);
}

bool RawOutput::write(std::span<const std::byte> bytes) const {
    // The signal would end the process without a word.
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);

    while (!bytes.empty()) {
        const ssize_t count = ::write(file_.number, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(count));
            continue;
        }
        if (errno == EPIPE) return false;
        if (!is_worth_retrying()) fail();
        pollfd room{file_.number, POLLOUT, 0};
        poll(&room, 1, -1);
    }
    return true;
}

void RawOutput::close() {
    // A network file system may tell of a full disk only here.
    if (::close(std::exchange(file_.number, -1)) != 0) fail();
}

}  // namespace clarion::io
