#include "replay/trial_worker.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "replay/group_sizes.hpp"
#include "replay/resources.hpp"

namespace clarion::replay {

namespace {

using Outcome = Trial::Outcome;

std::string first_error_of(const BuildError& error) {
    const std::string& log = error.log();
    if (log.empty()) return error.what();
    const std::size_t at = log.find("error: ");
    return at == std::string::npos ? log : log.substr(log.rfind('\n', at) + 1);
}

struct TrialWorker {
    const LaunchSpec& spec;
    const TuningSpace& space;
    const TuningCallbacks& callbacks;
    Ledger& ledger;
    std::optional<std::map<StorageIndex, base::Array>> reference{};  // What the first right trial gave.

    void work() {
        const std::span<Trial> earlier = ledger.so_far();
        if (const auto right = std::ranges::find(earlier, Outcome::right, &Trial::outcome);
            right != earlier.end()) {
            BoundLaunch launch = bound(*right);
            launch.run();
            keep_as_reference(launch);
        }
        std::size_t variant = earlier.empty() ? 0 : earlier.back().variant;
        std::size_t step = earlier.empty() ? 0 : earlier.back().step + 1;
        for (; variant < space.variants.size(); ++variant, step = 0) {
            if (!try_variant(variant, step)) return;
        }
        ledger.is_finished = true;
    }

    bool try_variant(std::size_t variant, std::size_t step) {
        if (step == 0 && !attempt({.variant = variant})) return false;
        if (ledger.so_far().back().outcome == Outcome::unbuildable || !space.searches_groups) return true;
        const std::vector<Sizes> groups = other_groups_for(candidate(spec, space, {.variant = variant}));
        for (step = std::max<std::size_t>(step, 1); step <= groups.size(); ++step) {
            Trial trial{.variant = variant, .step = step};
            std::ranges::copy(groups[step - 1], trial.group.begin());
            if (!attempt(trial)) return false;
        }
        return true;
    }

    [[nodiscard]] std::vector<Sizes> other_groups_for(LaunchSpec untuned) const try {
        const Context context = callbacks.context();
        const Kernel kernel = callbacks.build(context, untuned.program).kernel(untuned.kernel);
        if (KernelResources(kernel, context.device()).requires_group()) return {};
        callbacks.set_range(untuned);
        std::vector<Sizes> groups = group_sizes_to_try(
            untuned.items, untuned.round_up, kernel.max_group_size(), context.device().max_group_extent);
        std::erase(groups, untuned.group);
        return groups;
    } catch (const std::exception&) {
        return {};  // The variant's first trial met the same, and says so.
    }

    /// Whether this process may go on.
    bool attempt(const Trial& planned) {
        Trial& trial = ledger.trials.at(ledger.count) = planned;
        trial.outcome = Outcome::unbuildable;
        ++ledger.count;
        const auto failed = [&](Outcome outcome, std::string_view remark) {
            trial.outcome = outcome;
            set_remark(trial, remark);
        };
        try {
            measure(trial);
        } catch (const BuildError& error) {
            failed(Outcome::unbuildable, first_error_of(error));
        } catch (const ArgumentError& error) {
            failed(Outcome::unlaunchable, error.what());
        } catch (const Error& error) {
            const bool was_launched = trial.outcome == Outcome::crashed;
            failed(!was_launched                  ? Outcome::unlaunchable
                   : error.status() == CL_SUCCESS ? Outcome::wrong
                                                  : Outcome::crashed,
                   error.what());
        }
        alarm(0);
        return trial.was_harmless() && (reference || !spec.expectations.empty());
    }

    [[nodiscard]] BoundLaunch bound(const Trial& trial) const {
        LaunchSpec tried = candidate(spec, space, trial);
        const Context context = callbacks.context();
        const Program program = callbacks.build(context, tried.program);
        callbacks.set_range(tried);
        callbacks.set_arguments(tried, program.kernel(tried.kernel));
        return {context, program, tried};
    }

    void measure(Trial& trial) {
        using Clock = std::chrono::steady_clock;
        constexpr double hopeless = 3;  // Times the best so far.
        BoundLaunch launch = bound(trial);
        if (launch.results().empty())
            throw ArgumentError("the kernel writes no buffer, so nothing can be validated");
        trial.outcome = Outcome::crashed;
        const auto run = [&] {
            alarm(ledger.patience);
            return launch.run();
        };
        const Clock::time_point start = Clock::now();
        run();
        const auto seconds = std::chrono::ceil<std::chrono::seconds>(Clock::now() - start).count();
        validate_results(launch);

        const Trial* best = best_of(ledger.so_far());
        std::vector<Milliseconds> times{run()};
        while (times.size() < space.timed_runs &&
               (times.size() < 2 || best == nullptr || std::ranges::min(times) / hopeless < best->time))
            times.push_back(run());
        // A race may show only now and then.
        validate_results(launch);
        trial.time = median_of(times);
        trial.outcome = Outcome::right;
        if (ledger.patience == 0) ledger.patience = static_cast<unsigned>(20 * seconds + 10);
    }

    void keep_as_reference(const BoundLaunch& launch) {
        reference.emplace();
        for (const StorageIndex index : launch.results()) {
            const Operand& result = launch.operands().at(index);
            if (!result.expectation) (*reference)[index] = result.download();
        }
    }

    void validate_results(const BoundLaunch& launch) {
        if (const auto overrun = launch.overrun()) throw Error(*overrun);
        for (const StorageIndex index : launch.results()) {
            const Operand& result = launch.operands().at(index);
            if (!result.expectation && !reference) continue;
            const Comparison found = result.compared_with(
                result.expectation ? *result.expectation->values : reference->at(index), spec.tolerance);
            if (!found.passed()) throw Error(fmt::format("'{}': {}", result.name, found.summary));
        }
        if (!reference) keep_as_reference(launch);
    }
};

}  // namespace

void continue_trials(const LaunchSpec& spec, const TuningSpace& space, const TuningCallbacks& callbacks,
                     Ledger& ledger) {
    std::signal(SIGALRM, SIG_DFL);
    TrialWorker{spec, space, callbacks, ledger}.work();
}

}  // namespace clarion::replay
