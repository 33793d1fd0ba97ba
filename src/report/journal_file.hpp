#pragma once

#include <chrono>
#include <filesystem>
#include <functional>

#include "channel/event_log.hpp"
#include "report/report.hpp"

namespace clarion::report {

/// Gets each process's events in the order that it logged them.
using EventReader = std::function<void(const channel::LoggedEvent&)>;

/// What a process said that it is busy with.
struct Activity {
    std::string text;
    std::chrono::steady_clock::time_point since;
};

/// The command's end of the journal, and of the event log beside it.
class JournalFile {
public:
    /// Creates it in the run folder with all its space reserved, or throws.
    explicit JournalFile(const std::filesystem::path& run_folder);
    JournalFile(const JournalFile&) = delete;
    JournalFile& operator=(const JournalFile&) = delete;
    ~JournalFile();

    /// Whether a process that has called OpenCL is still running.
    [[nodiscard]] bool is_in_use() const;

    /// Those that go on now.
    [[nodiscard]] std::vector<Activity> activities() const;

    /// Frames of machine code have only their module and offset. Whatever was lost is among the report's
    /// failures.
    [[nodiscard]] Report read(const EventReader& read_event = {}) const;

private:
    std::filesystem::path path_;
    int file_;
};

}  // namespace clarion::report
