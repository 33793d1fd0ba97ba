#pragma once

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace clarion::cli {

/// A StagedFile that is also removed when a signal such as Ctrl-C ends the process.
class OutputFile : public base::StagedFile {
public:
    using Character = std::filesystem::path::value_type;

    explicit OutputFile(const std::filesystem::path& destination);
    ~OutputFile();

    /// For an image, this also removes the sidecar files that describe the one that was there.
    void commit();

private:
    std::filesystem::path name_;
    std::filesystem::path staged_name_;
    std::atomic<const Character*>* slot_ = nullptr;
};

/// For a process that is about to end. Safe in a signal handler.
void remove_staged_outputs();

/// Call once, before any driver installs handlers of its own: those pass the signal on to ours.
void remove_outputs_on_signals();

/// Whether writing to `output` would replace `other`, by any spelling or link. Neither need exist yet.
bool would_replace(const std::filesystem::path& output, const std::filesystem::path& other);

/// Throws a UsageError, which starts with `option`, if it would. `role` is such as "an input".
void check_spares(const std::filesystem::path& output, const std::filesystem::path& other,
                  std::string_view role, std::string_view option = "");

/// Throws an Error if OutputFile::commit() would remove the input.
void check_is_no_sidecar(const std::filesystem::path& input, const std::filesystem::path& output);

/// For the parts of an input that its output will lack: warns, or throws an Error if it replaces the input.
void check_losses(const std::vector<std::string>& parts, const std::filesystem::path& input,
                  const std::filesystem::path& output);

}  // namespace clarion::cli
