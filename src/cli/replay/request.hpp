#pragma once

// From the words of `clarion replay` to a replay::LaunchSpec. Nothing here starts a driver.

#include "captured/folder.hpp"
#include "cli/common/option.hpp"
#include "replay/launch_spec.hpp"

namespace clarion::cli {

/// Which launches to take, and what to change in them. A mistake throws a UsageError.
class ReplayRequest {
public:
    [[nodiscard]] std::vector<Option> options();

    /// Call it once, after the options are read.
    void open();

    [[nodiscard]] const captured::Folder& folder() const { return *folder_; }

    /// Indexes of the launches: those of --launch, else those whose kernel --source names, else all.
    [[nodiscard]] const std::vector<std::size_t>& chosen() const { return chosen_; }

    [[nodiscard]] bool names_launches() const { return !numbers_.empty(); }
    [[nodiscard]] bool has_source() const { return !source_.empty(); }
    [[nodiscard]] bool has_changes() const;
    [[nodiscard]] const std::string& local() const { return local_; }

    /// As it was captured.
    [[nodiscard]] replay::LaunchSpec original(std::size_t index) const;

    /// With --source and -D, and no group until set_range().
    [[nodiscard]] replay::LaunchSpec changed(replay::LaunchSpec original) const;

    /// From --global and --local, which may use the spec's macros, else from the capture. A group that the
    /// spec has already stays.
    void set_range(replay::LaunchSpec& spec) const;

    /// The text that --source would replace, with its headers in place.
    [[nodiscard]] std::string source_of(std::size_t index) const;

private:
    using Sources = std::vector<std::vector<captured::SourceText>>;

    void choose();
    void check_element_types() const;
    [[nodiscard]] Sources sources_of(const captured::Launch& launch) const;
    [[nodiscard]] std::size_t unit_of(const captured::Launch& launch, const Sources& sources) const;

    std::string path_;
    std::vector<std::size_t> numbers_;
    std::string source_;
    std::size_t unit_ = 0;  // From 1.
    replay::Macros macros_;
    std::string global_;
    std::string local_;
    bool rounds_up_ = false;
    std::map<std::string, std::string> element_types_;

    std::unique_ptr<captured::Folder> folder_;
    std::vector<std::size_t> chosen_;
    mutable std::map<std::size_t, replay::ProgramSpec> programs_;  // As captured; many launches share each.
    std::vector<captured::SourceText> edit_;  // The file of --source, and its headers on the disk.
};

}  // namespace clarion::cli
