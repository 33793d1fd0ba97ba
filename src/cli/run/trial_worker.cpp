#include "cli/run/trial_worker.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/run/bound_launch.hpp"
#include "cli/run/group_sizes.hpp"
#include "cli/run/resources.hpp"

namespace clarion::cli {

namespace {

using Outcome = Trial::Outcome;
using TrialClock = std::chrono::steady_clock;

std::string first_error_of(const BuildError& error) {
    const std::string& log = error.log();
    if (log.empty()) return error.what();
    const std::size_t at = log.find("error: ");
    return at == std::string::npos ? log : log.substr(log.rfind('\n', at) + 1);
}

class TrialWorker {
public:
    TrialWorker(const TuningPlan& plan, Ledger& ledger)
        : plan_(plan), request_(plan.request), ledger_(ledger), context_(plan.compute.choose_device()) {}

    void work() {
        const std::span<Trial> earlier = ledger_.so_far();
        if (const auto right = std::ranges::find(earlier, Outcome::right, &Trial::outcome);
            right != earlier.end()) {
            BoundLaunch launch = bound(*right);
            launch.run();
            keep_as_reference(launch);
        }
        std::size_t variant = earlier.empty() ? 0 : earlier.back().variant;
        std::size_t step = earlier.empty() ? 0 : earlier.back().step + 1;
        for (; variant < plan_.variants.size(); ++variant, step = 0) {
            if (!try_variant(variant, step)) return;
        }
        ledger_.is_finished = true;
    }

private:
    bool try_variant(std::size_t variant, std::size_t step) {
        if (step == 0 && !attempt({.variant = variant})) return false;
        const Trial& last = ledger_.so_far().back();
        if (last.outcome == Outcome::unbuildable) return true;
        const std::vector<std::string> groups = groups_for(settings_of(plan_, last));
        for (step = std::max<std::size_t>(step, 1); step <= groups.size(); ++step) {
            Trial trial{.variant = variant, .step = step};
            write_line(trial.group, groups[step - 1]);
            if (!attempt(trial)) return false;
        }
        return true;
    }

    /// Besides the untuned one.
    [[nodiscard]] std::vector<std::string> groups_for(const LaunchSettings& settings) const {
        std::vector<std::string> groups;
        try {
            const Kernel kernel = request_.file.program(context_, settings.macros).kernel(request_.kernel);
            if (uses_any(plan_.untuned.local, settings.macros) ||
                KernelResources(kernel, context_.device()).requires_group()) {
                return {};
            }
            for (const Sizes& group :
                 group_sizes_to_try(to_sizes("--global", request_.global, settings.macros), request_.round_up,
                                    kernel.max_group_size(), context_.device().max_group_extent)) {
                groups.push_back(fmt::to_string(fmt::join(group, ",")));
            }
        } catch (const std::exception&) {
            // The variant's first trial met the same, and says so.
        }
        std::erase(groups, plan_.untuned.local);
        return groups;
    }

    /// Whether this process may go on.
    bool attempt(const Trial& planned) {
        Trial& trial = ledger_.trials.at(ledger_.count) = planned;
        trial.outcome = Outcome::unbuildable;
        write_line(trial.remark, "");
        ++ledger_.count;
        const auto failed = [&](Outcome outcome, std::string_view remark) {
            trial.outcome = outcome;
            write_line(trial.remark, remark);
        };
        try {
            measure(trial);
        } catch (const BuildError& error) {
            failed(Outcome::unbuildable, first_error_of(error));
        } catch (const UsageError& error) {
            failed(Outcome::unlaunchable, error.what());
        } catch (const Error& error) {
            const bool was_launched = trial.outcome == Outcome::crashed;
            failed(!was_launched                  ? Outcome::unlaunchable
                   : error.status() == CL_SUCCESS ? Outcome::wrong
                                                  : Outcome::crashed,
                   error.what());
        }
        alarm(0);
        return trial.was_harmless() && (reference_ || !request_.expectations.empty());
    }

    [[nodiscard]] BoundLaunch bound(const Trial& trial) const {
        const LaunchSettings settings = settings_of(plan_, trial);
        return {context_, request_.file.program(context_, settings.macros), request_, settings};
    }

    void measure(Trial& trial) {
        constexpr double hopeless = 3;  // Times the best so far.
        BoundLaunch launch = bound(trial);
        if (launch.results().empty())
            throw UsageError("the kernel writes no buffer, so nothing can be validated");
        trial.outcome = Outcome::crashed;
        const auto run = [&] {
            alarm(ledger_.patience);
            return launch.run();
        };
        const TrialClock::time_point start = TrialClock::now();
        run();
        const auto seconds = std::chrono::ceil<std::chrono::seconds>(TrialClock::now() - start).count();
        validate_results(launch);

        Milliseconds best = Milliseconds::max();
        for (const Trial& other : ledger_.so_far()) {
            if (other.outcome == Outcome::right) best = std::min(best, other.time);
        }
        std::vector<Milliseconds> times{run()};
        while (times.size() < plan_.timed_runs &&
               (times.size() < 2 || std::ranges::min(times) / hopeless < best))
            times.push_back(run());
        // A race may show only now and then.
        validate_results(launch);
        trial.time = median_of(times);
        trial.outcome = Outcome::right;
        if (ledger_.patience == 0) ledger_.patience = static_cast<unsigned>(20 * seconds + 10);
    }

    void keep_as_reference(const BoundLaunch& launch) {
        reference_.emplace();
        for (const auto* result : launch.results()) {
            if (result->expectation == nullptr) (*reference_)[result->name] = result->array->download();
        }
    }

    /// Each against its --expect, else against what the first right trial gave.
    void validate_results(const BoundLaunch& launch) {
        launch.check_margins();
        for (const auto* result : launch.results()) {
            if (result->expectation == nullptr && !reference_) continue;
            const io::Array& wanted =
                result->expectation != nullptr ? result->expectation->values : reference_->at(result->name);
            const Comparison found = result->compared_with(wanted, request_.tolerance);
            if (!found.passed()) throw Error(fmt::format("'{}': {}", result->name, found.summary));
        }
        if (!reference_) keep_as_reference(launch);
    }

    const TuningPlan& plan_;
    const LaunchRequest& request_;
    Ledger& ledger_;
    Context context_;
    std::optional<std::map<std::string, io::Array>> reference_;
};

}  // namespace

void continue_trials(const TuningPlan& plan, Ledger& ledger) {
    TrialWorker(plan, ledger).work();
}

}  // namespace clarion::cli
