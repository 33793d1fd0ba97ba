#pragma once

// The two ends of a stream of raw frames: files, pipes, or `-` for the standard ones.

#include <filesystem>
#include <span>
#include <string>

namespace clarion::io {

/// An open file, closed with this object.
struct Descriptor {
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    int number = -1;
};

class RawFile {
public:
    /// "standard input", "standard output", or the quoted path.
    [[nodiscard]] const std::string& name() const { return name_; }

    /// Whether `path` leads to this very file or pipe. A device, such as /dev/null, does not count.
    [[nodiscard]] bool is_at(const std::filesystem::path& path) const;

    [[nodiscard]] bool is_terminal() const;

protected:
    /// `name` is `-` for the standard stream, and else what messages call the file at `path`.
    RawFile(const std::filesystem::path& name, const std::filesystem::path& path, bool is_input);

    [[noreturn]] void fail() const;

    bool is_input_;
    std::string name_;
    Descriptor file_;
};

class RawInput : public RawFile {
public:
    explicit RawInput(const std::filesystem::path& path);

    /// Fills `bytes` and gives their number, which is less only at the end of the input or after interrupt().
    [[nodiscard]] std::size_t read(std::span<std::byte> bytes) const;

    /// For another thread: ends the input, even while read() waits on an idle pipe.
    void interrupt() const;

private:
    Descriptor interruption_;
};

class RawOutput : public RawFile {
public:
    RawOutput(const std::filesystem::path& name, const std::filesystem::path& path)
        : RawFile(name, path, false) {}

    /// Gives false if the output is a pipe that its reader has closed. SIGPIPE stays blocked on this thread.
    [[nodiscard]] bool write(std::span<const std::byte> bytes) const;

    void close();
};

}  // namespace clarion::io
