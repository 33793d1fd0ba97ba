#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "base/text.hpp"
#include "cli/check/checking.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/run/results.hpp"
#include "cli/run/tuning.hpp"
#include "io/array/array_file.hpp"

namespace clarion::cli {

namespace {

/// On a CPU device a kernel runs in this process, and its wild access would end that without a word.
void explain_crashes() {
    const auto explain = [](int /*signal*/) {
        constexpr std::string_view message =
            "clarion: the launch crashed, most likely on an access out of bounds; add --check to find it\n";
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
                       base::count_of(times.size(), "run"), median_of(times).count(),
                       std::ranges::min(times).count(), std::ranges::max(times).count(), mean,
                       std::sqrt(squares / std::max(count - 1, 1.0)));
}

/// This command line again, as the program of `clarion check`.
int run_under_the_checker(session::CheckRequest request) {
    const std::string line = base::read_file("/proc/self/cmdline", std::size_t{1} << 30U);
    request.command = {std::filesystem::canonical("/proc/self/exe")};
    for (std::size_t end = line.find('\0'); end + 1 < line.size(); end = line.find('\0', end + 1))
        request.command.emplace_back(&line[end + 1]);
    request.notes_leftovers = false;
    return check_and_report(std::move(request));
}

class RunCommand final : public Command {
public:
    [[nodiscard]] std::string name() const override { return "run"; }
    [[nodiscard]] std::string summary() const override {
        return "Launch, time or tune a kernel with no host code";
    }
    [[nodiscard]] std::string details() const override { return std::string(argument_syntax); }
    [[nodiscard]] std::vector<std::string> examples() const override {
        return {"clarion run scale.cl scale --global 64 x.npy 2.5 out:y.npy",
                "clarion run scale.cl scale --global 64 x.npy 2.5 zeros --expect y.npy --repeat 20",
                "clarion run scale.cl scale --global 64 x.npy 2.5 zeros --tune --vary TILE=8,16"};
    }

    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> own{
            request_.file.path_option(),
            {.names = "KERNEL",
             .value = "NAME",
             .help = "One of its kernels",
             .read = text_into(request_.kernel),
             .required = true,
             .suggest = [this] { return request_.file.likely_kernels(); }},
            {.names = "ARG",
             .value = "ARG",
             .help = "One for each of the kernel's parameters; see below",
             .read = [this](const std::string& word) { words_.push_back(word); },
             .repeated = true,
             .takes_numbers = true},
            {"--global", "N[,N[,N]]", "Work-items along x, y and z; sizes may use * / and macros of -D",
             text_into(request_.global), /*required=*/true},
            {"--local", "N[,N[,N]]", "The work-group's size (default: the driver's choice)",
             text_into(local_)},
            flag("--round-up", "Add work-items to fill the last groups; the kernel must guard its index",
                 request_.round_up),
        };
        for (const auto& group :
             {request_.file.compiler_options(), trial_options(), check_options(check_settings_)})
            own.insert(own.end(), group.begin(), group.end());
        own = compute_.after(std::move(own));
        std::erase_if(own,
                      [](const Option& option) { return option.names == "--validate"; });  // No C++ twin.
        return own;
    }

    void run() override {
        if (!variations_.empty() && !tunes_) throw UsageError("--vary is for --tune; without it, use -D");
        checks_ |= !check_settings_.flags.empty();
        if (check_settings_.allows_unchecked && !checks_)
            throw UsageError("--allow-unchecked is for --check");
        if (checks_ && tunes_)
            throw UsageError("--check would spoil the times of --tune; check the best flags afterwards");
        if (checks_ && !is_being_checked()) {
            status_ = run_under_the_checker(check_settings_);
            return;
        }
        request_.file.open();
        for (const std::string& word : words_) request_.arguments.emplace_back(word);
        for (Expectation& expectation : request_.expectations)
            expectation.values = io::read_array(expectation.path);
        check_destinations(request_, compute_.trace);
        const LaunchSettings given{request_.file.macros(), local_};
        launch_and_save(tunes_ ? tuned(given) : given);
    }

    [[nodiscard]] int exit_status() const override { return status_; }

private:
    std::vector<Option> trial_options() {
        const Reader read_expectation = [this](const std::string& text) {
            const auto [parameter, file] = split_name(text);
            text_into(request_.expectations.emplace_back(Expectation{parameter}).path)(file);
        };
        const Reader read_variation = [this](const std::string& text) {
            const auto [macro, list] = to_macro(text);
            std::vector<std::string>& values = variations_[macro];
            for (const std::string& value : split(list, ',')) values.push_back(value);
            if (macro == text || std::ranges::any_of(values, &std::string::empty)) reject("NAME=A,B,C", text);
        };
        Tolerance& tolerance = request_.tolerance;
        return {
            {"--repeat", "N", "Time N launches after a first one, each on the same input",
             [this](const std::string& text) { repeats_ = to_integer(text, 1, 10'000'000); }},
            repeatable({"--expect", "[NAME=]FILE",
                        "Fail unless the result, or the buffer NAME, matches this file", read_expectation}),
            {"--atol", "E", "Allow an absolute error (default: 0)",
             number_into(tolerance.absolute, 0, 1e300)},
            {"--rtol", "E", "Or this share of the expected value (default: 0)",
             number_into(tolerance.relative, 0, 1e300)},
            {"--ulps", "N", "Or so many steps of the result's type (default: 0)",
             [&tolerance](const std::string& text) { tolerance.ulps = to_integer(text, 0, 1LL << 48U); }},
            flag("--check", "Launch under 'clarion check'; a finding gives exit status 66", checks_),
            flag("--tune", "Find the quickest work-group size that gives the right result", tunes_),
            repeatable(
                {"--vary", "NAME=A,B,C", "Have --tune try these values of a macro too", read_variation}),
        };
    }

    LaunchSettings tuned(const LaunchSettings& given) {
        constexpr std::size_t usual_runs = 9;
        if (request_.file.is_binary() && !variations_.empty())
            throw UsageError(fmt::format("--vary needs the source of '{}'", request_.file.path().string()));
        const TuningPlan plan{request_, compute_, given, variants_of(variations_, given.macros),
                              repeats_ == 0 ? usual_runs : std::exchange(repeats_, 0)};
        request_.varied = plan.variants.front();
        const std::vector<Trial> trials = run_trials(plan);
        const Trial* best = best_of(trials);
        if (best == nullptr && std::ranges::all_of(trials, &Trial::was_harmless)) {
            // None ran, and a table has no room for the whole message.
            const Context context(compute_.choose_device());
            const LaunchSettings untuned = settings_of(plan, {});
            BoundLaunch launch(context, request_.file.program_aloud(context, untuned.macros), request_,
                               untuned);
            if (!launch.results().empty()) launch.run();
        }
        if (!trials.empty()) print(tuning_table(plan, trials));
        if (best != nullptr) return settings_of(plan, *best);
        throw Error(request_.expectations.empty()
                        ? "without --expect, tuning needs an untuned launch that works"
                        : "no candidate gave the expected result");
    }

    void launch_and_save(const LaunchSettings& settings) {
        ProfileReport report(compute_);
        const Context context(compute_.choose_device());
        report.watch(context);
        BoundLaunch launch(context, request_.file.program_aloud(context, settings.macros), request_,
                           settings);
        check_formats(launch);
        explain_crashes();
        launch.run();
        std::vector<Milliseconds> times;
        while (times.size() < repeats_) times.push_back(launch.run());
        launch.check_margins();
        if (!times.empty()) print(fmt::format("{}: {}", request_.kernel, statistics_of(times)));
        check_expectations(launch, request_.tolerance);
        save_results(launch);
        report.finish();
        warn_if_nothing_is_kept(launch);
    }

    /// The name of an earlier result, without out:, is read like any other file.
    void warn_if_nothing_is_kept(const BoundLaunch& launch) const {
        if (repeats_ > 0 || tunes_ || is_being_checked()) return;
        const auto results = launch.results();
        if (results.empty()) return;
        const auto& last = *results.back();
        if (last.word->role != ArgumentWord::Role::input || last.expectation != nullptr) return;
        tell(fmt::format("warning: nothing was saved; to keep '{0}', give it out:{1} or inout:{1}", last.name,
                         last.word->source.string()));
    }

    LaunchRequest request_;
    std::vector<std::string> words_;
    std::string local_;
    std::size_t repeats_ = 0;
    bool checks_ = false;
    session::CheckRequest check_settings_;
    bool tunes_ = false;
    MacroValues variations_;
    ComputeOptions compute_;
    int status_ = 0;
};

}  // namespace

std::unique_ptr<Command> run_command() {
    return std::make_unique<RunCommand>();
}

}  // namespace clarion::cli
