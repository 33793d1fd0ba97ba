#include "cli/common/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/inert_text.hpp"
#include "base/shell_word.hpp"
#include "base/text.hpp"
#include "cli/common/console.hpp"
#include "cli/common/kernel_file.hpp"

namespace clarion::cli {

namespace {

using replay::Trial;

std::string flags_for(const replay::TuningSpace& space, std::string local,
                      const replay::Candidate& candidate) {
    std::vector<std::string> flags;
    for (const auto& [name, value] : space.variants.macros(candidate.variant))
        flags.push_back(fmt::format("-D {}", base::shell_word(fmt::format("{}={}", name, value))));
    if (const replay::Sizes group = replay::spec_of({}, space, candidate).group; !group.empty())
        local = fmt::to_string(fmt::join(group, ","));
    if (!local.empty()) flags.push_back(fmt::format("--local {}", base::shell_word(local)));
    return flags.empty() ? "(no flags)" : fmt::to_string(fmt::join(flags, " "));
}

std::string table_of(const TuningJob& job, const replay::TuningSpace& space,
                     const std::vector<Trial>& trials) {
    constexpr std::array outcomes{"", "does not build", "does not run", "wrong", "crashed"};
    const Trial& untuned = trials.front();
    std::size_t width = 0;
    for (const Trial& trial : trials)
        width = std::max(width, flags_for(space, job.local, trial.candidate).size());
    std::string table = fmt::format("{:<{}}  {:>10}  {:>8}\n", "flags", width, "median ms", "speed-up");
    for (const Trial& trial : trials) {
        table += fmt::format("{:<{}}  ", flags_for(space, job.local, trial.candidate), width);
        if (trial.outcome != Trial::Outcome::right) {
            table += fmt::format("{}: {}", outcomes.at(static_cast<std::size_t>(trial.outcome)),
                                 base::inert(job.reword(trial.remark.data())));
        } else {
            table += fmt::format("{:>10.4f}", trial.time.count());
            if (untuned.outcome == Trial::Outcome::right && trial.time.count() > 0)
                table += fmt::format("  {:>8.2f}", untuned.time / trial.time);
        }
        table += '\n';
    }
    const Trial* best = replay::best_of(trials);
    return best == nullptr ? table
                           : fmt::format("{}best: {}\n", table, flags_for(space, job.local, best->candidate));
}

/// The last trial is still running.
std::string status_of(const replay::TuningSpace& space, std::span<const Trial> trials) {
    std::string status = fmt::format("tuning: candidate {}", trials.size());
    if (!space.budget)
        return fmt::format("{}, of variant {} of {}", status, trials.back().candidate.variant + 1,
                           space.variants.size());
    const Trial* best = replay::best_of(trials.first(trials.size() - 1));
    return best == nullptr ? status
                           : fmt::format("{}; the best so far takes {:.4f} ms", status, best->time.count());
}

std::string coverage_of(const replay::TuningSpace& space, std::span<const Trial> trials) {
    std::set<std::size_t> variants;
    for (const Trial& trial : trials) variants.insert(trial.candidate.variant);
    std::string tried = "tried " + base::count_of(trials.size(), "candidate");
    if (space.variants.size() == 1) return tried;
    return fmt::format("{}, with {} of the {} combinations of macros", tried, variants.size(),
                       space.variants.size());
}

}  // namespace

std::vector<Option> Tuning::options() {
    const Reader read_variation = [this](const std::string& text) {
        const auto [macro, list] = to_macro(text);
        std::vector<std::string>& values = variations_[macro];
        for (const std::string& value : base::fields(list, ',')) values.push_back(value);
        if (macro == text || std::ranges::any_of(values, &std::string::empty)) reject("NAME=A,B,C", text);
    };
    const Reader read_constraint = [this](const std::string& text) {
        try {
            constraints_.emplace_back(text);
        } catch (const ArgumentError& error) {
            throw UsageError(error.what());
        }
    };
    return {
        flag("--tune", "Find the fastest work-group size that gives the right result", is_wanted_),
        repeatable({"--vary", "NAME=A,B,C", "Have --tune try these values of a macro too", read_variation}),
        repeatable({"--where", "CONDITION", "Only those that meet this, such as 'TILE % STEP == 0'",
                    read_constraint}),
        {"--budget", "SECONDS", "Try the most promising first, and start none after this time",
         [this](const std::string& text) { number_into(seconds_.emplace(), 0, 1e9)(text); }},
        {"--evaluations", "N", "The same, for at most so many candidates",
         [this](const std::string& text) { evaluations_ = to_integer(text, 1, replay::most_trials); }},
        {"--seed", "N", "For the random choices of those two (default: 0)",
         [this](const std::string& text) { seed_ = to_integer(text, 0, UINT32_MAX); }},
    };
}

void Tuning::check_options() const {
    if (!variations_.empty() && !is_wanted_) throw UsageError("--vary is for --tune; without it, use -D");
    if (!constraints_.empty() && variations_.empty()) throw UsageError("--where is for the macros of --vary");
    if ((seconds_ || evaluations_) && !is_wanted_)
        throw UsageError(fmt::format("{} is for --tune", seconds_ ? "--budget" : "--evaluations"));
    if (seed_ && !seconds_ && !evaluations_) throw UsageError("--seed is for --budget or --evaluations");
}

replay::Macros Tuning::varied() const {
    replay::Macros macros;
    for (const auto& [name, values] : variations_) macros[name] = values.front();
    return macros;
}

replay::TuningSpace Tuning::space_of(const TuningJob& job) const {
    const replay::ProgramSpec& program = job.spec.program;
    if (!program.binary.empty() && !variations_.empty())
        throw UsageError(fmt::format("--vary needs the source of '{}'", program.binary.string()));
    replay::TuningSpace space{.searches_groups = job.searches_groups};
    try {
        space.variants = replay::Variants(variations_, program.macros, constraints_);
    } catch (const ArgumentError& error) {
        throw UsageError(fmt::format("{}: {}", constraints_.empty() ? "--vary" : "--where", error.what()));
    }
    constexpr std::size_t most_without_budget = 1024;
    if (seconds_ || evaluations_) {
        space.budget = {evaluations_.value_or(replay::most_trials),
                        std::chrono::duration<double>(seconds_.value_or(HUGE_VAL)), seed_.value_or(0)};
    } else if (space.variants.size() > most_without_budget) {
        throw UsageError(
            fmt::format("--vary: {} combinations are over the limit of {} for trying them all; add "
                        "--budget SECONDS or --evaluations N",
                        space.variants.size(), most_without_budget));
    }
    if (job.repeats > 0) space.timed_runs = job.repeats;
    return space;
}

replay::LaunchSpec Tuning::tune(const TuningJob& job) const {
    const replay::TuningSpace space = space_of(job);
    replay::TuningCallbacks callbacks = job.callbacks;
    callbacks.progress = [&](std::span<const Trial> so_far) { show_status(status_of(space, so_far)); };
    const std::vector<Trial> trials = replay::tune(job.spec, space, callbacks);
    clear_status();
    const Trial* best = replay::best_of(trials);
    if (best == nullptr && std::ranges::all_of(trials, &Trial::was_harmless))
        job.launch_aloud(replay::spec_of(job.spec, space, {}));
    print(table_of(job, space, trials));
    if (space.budget) tell(coverage_of(space, trials));
    if (best != nullptr) return replay::spec_of(job.spec, space, best->candidate);
    throw Error(job.spec.expectations.empty() ? "without --expect, tuning needs an untuned launch that works"
                                              : "no candidate gave the expected result");
}

}  // namespace clarion::cli
