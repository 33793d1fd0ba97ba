#include "cli/common/launch_options.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>

#include "base/text.hpp"
#include "channel/environment.hpp"
#include "cli/common/console.hpp"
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
    std::vector<std::string> command{std::filesystem::canonical("/proc/self/exe")};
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

}  // namespace

std::vector<Option> LaunchOptions::options() {
    std::vector<Option> all{
        {"--repeat", "N", "Time N launches after a first one, each on the same input",
         [this](const std::string& text) { repeats = to_integer(text, 1, 10'000'000); }},
        {"--atol", "E", "Allow an absolute error (default: 0)", number_into(tolerance_.absolute, 0, 1e300)},
        {"--rtol", "E", "Or this share of the expected value (default: 0)",
         number_into(tolerance_.relative, 0, 1e300)},
        {"--ulps", "N", "Or so many steps of the result's type (default: 0)",
         [this](const std::string& text) { tolerance_.ulps = to_integer(text, 0, 1LL << 48U); }},
        flag("--check", "Launch under 'clarion check'; a finding gives exit status 66", is_checked_),
    };
    for (const auto& group : {tuning.options(), check_options(checks_), line_options(lines_)})
        all.insert(all.end(), group.begin(), group.end());
    return all;
}

void LaunchOptions::check() {
    tuning.check_options();
    is_checked_ |= !checks_.flags.empty();
    if (checks_.allows_unchecked && !is_checked_) throw UsageError("--allow-unchecked is for --check");
    if (is_checked_ && tuning.is_wanted())
        throw UsageError("--check would spoil the times of --tune; check the best flags afterwards");
    check_line_options(lines_);
    if (lines_.is_wanted && (is_checked_ || tuning.is_wanted()))
        throw UsageError(fmt::format("--lines needs a run of its own, without {}",
                                     tuning.is_wanted() ? "--tune" : "checks"));
}

std::optional<int> LaunchOptions::run_under_tool() {
    if (is_checked_ && !is_under("check")) {
        checks_.command = own_command();
        return check_and_report(checks_);
    }
    if (lines_.is_wanted && !are_lines_counted()) return run_and_count_lines(lines_);
    return std::nullopt;
}

bool LaunchOptions::is_watched() const {
    return lines_.is_wanted || is_under("check");
}

void LaunchOptions::apply_to(replay::LaunchSpec& spec) const {
    spec.tolerance = tolerance_;
    spec.has_margins = !is_under("check");
}

void explain_crashes(std::string_view subject) {
    static std::string& message = *new std::string;  // A crash may come after the destructors.
    message = fmt::format(
        "clarion: {} crashed, most likely on an access out of bounds; add --check to find it\n", subject);
    const auto explain = [](int /*signal*/) {
        // Several of the driver's threads may crash at once, and the first ends the process.
        static constinit std::atomic<bool> has_crashed = false;
        if (has_crashed.exchange(true)) pause();
        remove_staged_outputs();
        [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
        _exit(1);
    };
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT}) std::signal(signal, explain);
}

std::string statistics_of(const std::vector<Milliseconds>& times) {
    const auto count = static_cast<double>(times.size());
    double mean = 0;
    double squares = 0;
    for (const Milliseconds time : times) mean += time.count() / count;
    for (const Milliseconds time : times) squares += std::pow(time.count() - mean, 2);
    return fmt::format("{}, ms: median {:.4f}, min {:.4f}, max {:.4f}, mean {:.4f}, deviation {:.4f}",
                       base::count_of(times.size(), "run"), replay::median_of(times).count(),
                       std::ranges::min(times).count(), std::ranges::max(times).count(), mean,
                       std::sqrt(squares / std::max(count - 1, 1.0)));
}

std::string in_command_terms(std::string message) {
    for (const auto& [phrase, flag] :
         {std::pair<std::string_view, std::string_view>{"rounded_up_to()", "--round-up"},
          {"use the checker", "add --check"},
          {"another type, name that", "another type, give that to --as"},
          {"expectation: ", "--expect: "}}) {
        if (const std::size_t at = message.find(phrase); at != std::string::npos)
            message.replace(at, phrase.size(), flag);
    }
    return message;
}

}  // namespace clarion::cli
