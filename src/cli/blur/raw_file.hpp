#pragma once

// The two ends of `clarion blur --raw`: files, pipes, or `-` for the standard ones.

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "cli/output_file.hpp"

namespace clarion::cli {

/// An open file, closed with this object.
class Descriptor {
public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    /// Whether `path` leads to this very file or pipe. A device, such as /dev/null, does not count.
    [[nodiscard]] bool is_at(const std::filesystem::path& path) const;

    int number = -1;
};

class RawInput {
public:
    explicit RawInput(const std::filesystem::path& path);

    /// "standard input", or the quoted path.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_at(const std::filesystem::path& path) const { return file_.is_at(path); }

    /// Fills `bytes` and gives their number, which is less only at the end of the input or after interrupt().
    [[nodiscard]] std::size_t read(std::span<std::byte> bytes) const;

    /// For another thread: ends the input, even while read() waits on an idle pipe.
    void interrupt() const;

private:
    std::string name_;
    Descriptor file_;
    Descriptor interruption_;
};

class RawOutput {
public:
    explicit RawOutput(const std::filesystem::path& path);

    /// "standard output", or the quoted path.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_at(const std::filesystem::path& path) const { return file_.is_at(path); }

    /// Gives false if the output is a pipe that its reader has closed. SIGPIPE stays blocked on this thread.
    [[nodiscard]] bool write(std::span<const std::byte> bytes) const;

    /// A named file appears only now.
    void commit();

private:
    std::string name_;
    std::optional<OutputFile> staged_;
    Descriptor file_;
};

}  // namespace clarion::cli
