#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <utility>

#include "base/text.hpp"
#include "channel/environment.hpp"
#include "cli/common/checking.hpp"
#include "cli/common/command.hpp"
#include "cli/common/compute.hpp"
#include "cli/common/console.hpp"
#include "cli/common/line_options.hpp"
#include "cli/common/tuning.hpp"
#include "cli/run/results.hpp"
#include "cli/run/sizes.hpp"
#include "session/profile.hpp"

namespace clarion::cli {

namespace {

/// On a CPU device a kernel runs in this process, and its wild access would end that without a word.
void explain_crashes() {
    const auto explain = [](int /*signal*/) {
        constexpr std::string_view message =
            "clarion: the launch crashed, most likely on an access out of bounds; add --check to find it\n";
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
    return fmt::format("{}, ms: median {:.4f}, min {:.4f}, max {:.4f}, mean {:.4f}, deviation {:.4f}\n",
                       base::count_of(times.size(), "run"), replay::median_of(times).count(),
                       std::ranges::min(times).count(), std::ranges::max(times).count(), mean,
                       std::sqrt(squares / std::max(count - 1, 1.0)));
}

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

class RunCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Launch, time or tune a kernel with no host code",
                {"clarion run scale.cl scale --global 64 x.npy 2.5 out:y.npy",
                 "clarion run scale.cl scale --global 64 x.npy 2.5 zeros --expect y.npy --repeat 20",
                 "clarion run scale.cl scale --global 64 x.npy 2.5 zeros --tune --vary TILE=8,16"},
                std::string(argument_syntax)};
    }

    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> own{
            request_.file.path_option(),
            {.names = "KERNEL",
             .value = "NAME",
             .help = "One of its kernels",
             .read = text_into(request_.spec.kernel),
             .required = true,
             .suggest = [this] { return request_.file.likely_kernels(); }},
            {.names = "ARG",
             .value = "ARG",
             .help = "One for each of the kernel's parameters; see below",
             .read = [this](const std::string& word) { words_.push_back(word); },
             .repeated = true,
             .kind = Option::Kind::argument,
             .takes_numbers = true},
            {"--global", "N[,N[,N]]", "Work-items along x, y and z; sizes may use * / and macros of -D",
             text_into(request_.global), /*required=*/true},
            {"--local", "N[,N[,N]]", "The work-group's size (default: the driver's choice)",
             text_into(request_.local)},
            flag("--round-up", "Add work-items to fill the last groups; the kernel must guard its index",
                 request_.spec.round_up),
        };
        for (const auto& group : {request_.file.compiler_options(), trial_options(), tuning_.options(),
                                  check_options(check_settings_), line_options(lines_)})
            own.insert(own.end(), group.begin(), group.end());
        own = compute_.after(std::move(own));
        std::erase_if(own, [](const Option& option) {
            return option.names == "--validate";
        });  // There is no reference in C++.
        return own;
    }

    void run() override {
        tuning_.check_options();
        checks_ |= !check_settings_.flags.empty();
        if (check_settings_.allows_unchecked && !checks_)
            throw UsageError("--allow-unchecked is for --check");
        if (checks_ && tuning_.is_wanted())
            throw UsageError("--check would spoil the times of --tune; check the best flags afterwards");
        check_line_options(lines_);
        if (lines_.is_wanted && (checks_ || tuning_.is_wanted()))
            throw UsageError(fmt::format("--lines needs a run of its own, without {}",
                                         tuning_.is_wanted() ? "--tune" : "checks"));
        if (checks_ && !is_under("check")) {
            check_settings_.command = own_command();
            exit_status = check_and_report(check_settings_);
            return;
        }
        if (lines_.is_wanted && !are_lines_counted()) {
            exit_status = run_and_count_lines(lines_);
            return;
        }
        request_.file.open();
        for (const std::string& word : words_) request_.arguments.emplace_back(word);
        replay::LaunchSpec& spec = request_.spec;
        for (replay::Expectation& expectation : spec.expectations)
            expectation.values = std::make_shared<base::Array>(io::read_array(expectation.name));
        spec.program = request_.file.spec();
        spec.has_margins = !is_under("check");
        check_destinations(request_, compute_.trace);
        launch_and_save(tuning_.is_wanted() ? tuned(spec) : spec);
    }

private:
    std::vector<Option> trial_options() {
        const Reader read_expectation = [this](const std::string& text) {
            const auto [parameter, file] = split_name(text);
            text_into(request_.spec.expectations.emplace_back(replay::Expectation{parameter}).name)(file);
        };
        Tolerance& tolerance = request_.spec.tolerance;
        return {
            {"--repeat", "N", "Time N launches after a first one, each on the same input",
             [this](const std::string& text) { repeats_ = to_integer(text, 1, 10'000'000); }},
            {"--expect", "[NAME=]FILE", "Fail unless the result, or the buffer NAME, matches this file",
             read_expectation,
             /*required=*/false, /*repeated=*/true, Option::Kind::argument},
            {"--atol", "E", "Allow an absolute error (default: 0)",
             number_into(tolerance.absolute, 0, 1e300)},
            {"--rtol", "E", "Or this share of the expected value (default: 0)",
             number_into(tolerance.relative, 0, 1e300)},
            {"--ulps", "N", "Or so many steps of the result's type (default: 0)",
             [&tolerance](const std::string& text) { tolerance.ulps = to_integer(text, 0, 1LL << 48U); }},
            flag("--check", "Launch under 'clarion check'; a finding gives exit status 66", checks_),
        };
    }

    replay::LaunchSpec tuned(const replay::LaunchSpec& spec) {
        request_.varied = tuning_.varied();
        const auto context = [&] { return Context(compute_.choose_device()); };
        const auto set_arguments = [&](replay::LaunchSpec& tried, const Kernel& kernel) {
            request_.set_arguments(tried, kernel, compute_.choose_device());
        };
        const auto launch_aloud = [&](const replay::LaunchSpec& untuned) {
            with_launch(context(), untuned,
                        [](replay::BoundLaunch& launch, const ArrayArguments& /*arrays*/) {
                            if (!launch.results().empty()) launch.run();
                        });
        };
        return tuning_.tune({
            .spec = spec,
            .callbacks = {.context = context,
                          .build = std::bind_front(&KernelFile::program, &request_.file),
                          .set_range = std::bind_front(&LaunchRequest::set_range, &request_),
                          .set_arguments = set_arguments},
            .local = request_.local,
            .searches_groups =
                !uses_any(request_.local, spec.program.macros) && !uses_any(request_.local, request_.varied),
            .repeats = std::exchange(repeats_, 0),
            .launch_aloud = launch_aloud,
            .reword = in_command_terms,
        });
    }

    /// Builds and binds it for `use`. A mistake becomes a UsageError that shows the signature.
    void with_launch(const Context& context, replay::LaunchSpec spec,
                     const std::function<void(replay::BoundLaunch&, const ArrayArguments&)>& use) const {
        const Program program = request_.file.program_aloud(context, spec.program);
        std::string signature;
        try {
            const Kernel kernel = program.kernel(spec.kernel);
            signature = "\n  kernel void " + kernel.signature();
            request_.set_range(spec);
            const ArrayArguments arrays = request_.set_arguments(spec, kernel, context.device());
            replay::BoundLaunch launch(context, program, spec);
            use(launch, arrays);
        } catch (const UsageError& error) {
            throw UsageError(error.what() + signature);
        } catch (const ArgumentError& error) {
            throw UsageError(in_command_terms(error.what()) + signature);
        }
    }

    void launch_and_save(const replay::LaunchSpec& spec) {
        ProfileReport report(compute_);
        const Context context(compute_.choose_device());
        report.watch(context);
        with_launch(context, spec, [&](replay::BoundLaunch& launch, const ArrayArguments& arrays) {
            check_formats(launch, arrays);
            explain_crashes();
            launch.run();
            std::vector<Milliseconds> times;
            while (times.size() < repeats_) times.push_back(launch.run());
            if (const auto overrun = launch.overrun()) throw Error(in_command_terms(*overrun));
            if (!times.empty()) print(fmt::format("{}: {}", spec.kernel, statistics_of(times)));
            check_expectations(launch, spec.tolerance);
            save_results(launch, arrays);
            report.finish();
            if (repeats_ == 0 && !tuning_.is_wanted() && !lines_.is_wanted && !is_under("check"))
                warn_if_nothing_is_kept(launch, arrays);
        });
    }

    LaunchRequest request_;
    std::vector<std::string> words_;
    std::size_t repeats_ = 0;
    bool checks_ = false;
    session::CheckRequest check_settings_;
    session::LinesRequest lines_;
    Tuning tuning_;
    ComputeOptions compute_;
};

}  // namespace

std::unique_ptr<Command> run_command() {
    return std::make_unique<RunCommand>();
}

}  // namespace clarion::cli
