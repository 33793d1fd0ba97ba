#include "cli/common/launch_tools.hpp"

#include <fmt/core.h>

#include "base/system/paths.hpp"
#include "base/text.hpp"
#include "channel/environment.hpp"
#include "cli/common/checking.hpp"
#include "cli/common/console.hpp"
#include "cli/common/line_options.hpp"
#include "session/profile.hpp"

namespace clarion::cli {

namespace {

/// Whether this process is the program of that command, such as "check".
bool is_under(std::string_view tool) {
    return base::environment(channel::variable::tool) == tool;
}

/// This command line, to run again under a tool.
std::vector<std::string> own_command() {
    const std::string line = base::read_file("/proc/self/cmdline", std::size_t{1} << 30U);
    std::vector<std::string> command{base::own_program()};
    for (std::size_t end = line.find('\0'); end + 1 < line.size(); end = line.find('\0', end + 1))
        command.emplace_back(&line[end + 1]);
    return command;
}

bool are_lines_counted() {
    return is_under("profile") && !base::environment(channel::variable::warp).empty();
}

/// The rest of the profile would be about this command's own host code.
int run_and_count_lines(const session::LinesRequest& request) {
    const report::profile::Profile profile =
        session::profile({.command = own_command(), .lines = request, .tell = tell});
    print_painted(to_lines_text(profile, wants_colour()));
    // The launch has explained a failure of its own.
    if (profile.program_status == 0) std::ranges::for_each(profile.warnings, tell);
    return profile.program_status;
}

class CheckerAndLines final : public LaunchTools {
public:
    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> all{
            flag("--check", "Launch under 'clarion check'; a finding gives exit status 66", is_checked_)};
        for (const auto& group : {check_options(checks_), line_options(lines_)})
            all.insert(all.end(), group.begin(), group.end());
        return all;
    }

    void check(bool is_tuned) override {
        is_checked_ |= !checks_.flags.empty();
        if (checks_.allows_unchecked && !is_checked_) throw UsageError("--allow-unchecked is for --check");
        if (is_checked_ && is_tuned)
            throw UsageError("--check would spoil the times of --tune; check the best flags afterwards");
        check_line_options(lines_);
        if (lines_.is_wanted && (is_checked_ || is_tuned))
            throw UsageError(
                fmt::format("--lines needs a run of its own, without {}", is_tuned ? "--tune" : "checks"));
    }

    [[nodiscard]] std::optional<int> run_under_tool() override {
        if (is_checked_ && !is_under_checker()) {
            checks_.command = own_command();
            return check_and_report(checks_);
        }
        if (lines_.is_wanted && !are_lines_counted()) return run_and_count_lines(lines_);
        return std::nullopt;
    }

    [[nodiscard]] bool is_under_checker() const override { return is_under("check"); }
    [[nodiscard]] bool counts_lines() const override { return lines_.is_wanted; }
    [[nodiscard]] bool has_check(const std::string& flag) const override {
        return checks_.flags.contains(flag);
    }

private:
    bool is_checked_ = false;
    session::CheckRequest checks_;
    session::LinesRequest lines_;
};

}  // namespace

std::unique_ptr<LaunchTools> LaunchTools::make() {
    return std::make_unique<CheckerAndLines>();
}

std::string_view check_advice() {
    return "add --check";
}

}  // namespace clarion::cli
