#include "replay/trial_worker.hpp"

#include <fmt/core.h>

#include "base/system/workers.hpp"
#include "replay/group_sizes.hpp"
#include "replay/resources.hpp"
#include "replay/search/search.hpp"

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
        while (const std::optional<Candidate> candidate = next()) {
            if (!reference) recall_reference();
            if (!attempt(*candidate)) return;
        }
        ledger.is_finished = true;
    }

    /// An earlier worker's went with it.
    void recall_reference() {
        const std::span<Trial> earlier = ledger.so_far();
        const auto right = std::ranges::find(earlier, Outcome::right, &Trial::outcome);
        if (right == earlier.end()) return;
        BoundLaunch launch = bound(*right);
        launch.run();
        keep_as_reference(launch);
    }

    [[nodiscard]] std::optional<Candidate> next() const {
        const std::span<const Trial> trials = ledger.so_far();
        const GroupsOf groups_of = std::bind_front(&TrialWorker::other_groups_of, this);
        if (!space.budget) return next_in_order(space.variants, groups_of, trials);
        const bool is_spent = trials.size() >= std::min(space.budget->trials, most_trials) ||
                              std::chrono::steady_clock::now() - ledger.start >= space.budget->time;
        if (is_spent && !trials.empty()) return std::nullopt;
        return most_promising(space.variants, groups_of, trials, space.budget->seed);
    }

    /// Only a build tells, so a variant that has had none is taken to be like the first that has.
    [[nodiscard]] std::size_t most_items_of(std::size_t variant) const {
        std::optional<std::size_t> guess;
        for (const Trial& trial : ledger.so_far()) {
            if (trial.candidate.variant == variant) return trial.most_items.value_or(0);
            if (!guess) guess = trial.most_items;
        }
        return guess.value_or(0);
    }

    [[nodiscard]] std::vector<Group> other_groups_of(std::size_t variant) const try {
        const std::size_t most_items = space.searches_groups ? most_items_of(variant) : 0;
        if (most_items == 0) return {};
        LaunchSpec untuned = spec_of(spec, space, {variant});
        callbacks.set_range(untuned);
        std::vector<Group> groups;
        for (const Sizes& sizes :
             group_sizes_to_try(untuned.items, untuned.round_up, most_items, ledger.most_extent)) {
            if (sizes != untuned.group) std::ranges::copy(sizes, groups.emplace_back().begin());
        }
        return groups;
    } catch (const std::exception&) {
        return {};  // The trial with the spec's own groups meets the same, and says so.
    }

    /// Whether this process may go on.
    bool attempt(const Candidate& candidate) {
        Trial& trial = ledger.trials.at(ledger.count) = {candidate};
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
        base::Workers::set_alarm(0);
        return trial.was_harmless() && (reference || !spec.expectations.empty());
    }

    /// Also notes what groups the kernel can have.
    [[nodiscard]] BoundLaunch bound(Trial& trial) {
        LaunchSpec tried = spec_of(spec, space, trial.candidate);
        const Context context = callbacks.context();
        const Program program = callbacks.build(context, tried.program);
        const Kernel kernel = program.kernel(tried.kernel);
        trial.most_items =
            KernelResources(kernel, context.device()).requires_group() ? 0 : kernel.max_group_size();
        ledger.most_extent = context.device().max_group_extent;
        callbacks.set_range(tried);
        callbacks.set_arguments(tried, kernel);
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
            base::Workers::set_alarm(ledger.patience);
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
    TrialWorker{spec, space, callbacks, ledger}.work();
}

}  // namespace clarion::replay
