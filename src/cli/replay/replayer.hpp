#pragma once

#include "cli/common/compute.hpp"
#include "cli/common/launch_options.hpp"
#include "cli/replay/request.hpp"

namespace clarion::cli {

/// Runs or tunes the launches of a capture, and prints what comes of each.
class Replayer {
public:
    Replayer(const ReplayRequest& request, const LaunchOptions& options, const ComputeOptions& compute)
        : request_(request), options_(options), compute_(compute) {}

    /// Throws an Error at the end, which names the first launch that differs or did not run.
    void compare_all();

    /// It forks, so no driver may have been started.
    void tune_all();

private:
    /// Whether the results match.
    bool compare(std::size_t index, const std::string& label);

    void run_unwritten(replay::LaunchSpec spec, const std::string& label);
    void time(replay::BoundLaunch& launch, const replay::LaunchSpec& original, const std::string& label);

    [[nodiscard]] const captured::Device& recorded_device(const replay::LaunchSpec& spec) const;
    [[nodiscard]] Context context_for(const replay::LaunchSpec& spec);
    [[nodiscard]] Program build(const Context& context, const replay::LaunchSpec& spec,
                                const replay::ProgramSpec& program) const;

    /// Builds it once for all launches of its program, and prints the compiler's errors.
    [[nodiscard]] replay::BoundLaunch bind(const replay::LaunchSpec& spec, bool is_original);

    const ReplayRequest& request_;
    const LaunchOptions& options_;
    const ComputeOptions& compute_;
    const Device* chosen_ = nullptr;  // Choosing may warn, so it is done once.
    std::string devices_told_;
    std::map<std::tuple<std::size_t, cl_device_id, bool>, std::shared_future<Program>> programs_;
};

}  // namespace clarion::cli
