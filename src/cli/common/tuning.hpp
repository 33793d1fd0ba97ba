#pragma once

// What `clarion run --tune` and `clarion replay --tune` share.

#include "cli/common/option.hpp"
#include "replay/tuner.hpp"

namespace clarion::cli {

/// A launch to tune, and what only its command knows.
struct TuningJob {
    replay::LaunchSpec spec;              ///< The untuned launch.
    replay::TuningCallbacks callbacks{};  ///< All but `progress`.
    std::string local{};                  ///< The command line's --local, for the table.
    bool searches_groups = true;
    std::size_t repeats = 0;  ///< The command line's --repeat; 0 without one.

    /// Called if no candidate ran, to throw the whole reason: the table has room for only a line.
    std::function<void(const replay::LaunchSpec&)> launch_aloud = [](const replay::LaunchSpec&) {};

    /// Puts a message of the library in the command's terms.
    std::function<std::string(std::string)> reword = std::identity();
};

class Tuning {
public:
    /// --tune, and those that steer it.
    [[nodiscard]] std::vector<Option> options();

    /// Throws a UsageError if one of those came without the option that it steers.
    void check_options() const;

    [[nodiscard]] bool is_wanted() const { return is_wanted_; }

    /// The macros of --vary, each with its first value.
    [[nodiscard]] replay::Macros varied() const;

    /// Prints the table and gives the quickest launch that was right. Throws an Error if none was. It forks,
    /// so no driver may have been started.
    [[nodiscard]] replay::LaunchSpec tune(const TuningJob& job) const;

private:
    [[nodiscard]] replay::TuningSpace space_of(const TuningJob& job) const;

    bool is_wanted_ = false;
    replay::MacroValues variations_;
    std::vector<replay::Constraint> constraints_;
    std::optional<double> seconds_;
    std::optional<std::size_t> evaluations_;
    std::optional<std::uint32_t> seed_;
};

}  // namespace clarion::cli
