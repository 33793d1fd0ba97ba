#include "cli/common/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/common/console.hpp"
#include "cli/common/kernel_file.hpp"

namespace clarion::cli {

namespace {

using replay::Trial;

std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("_=,./+-").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (std::ranges::all_of(word, is_plain)) return word;
    std::string text = "'";
    for (const char c : word) text += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    return text + '\'';
}

std::string flags_for(const replay::TuningSpace& space, std::string local, const Trial& trial) {
    std::vector<std::string> flags;
    for (const auto& [name, value] : space.variants[trial.variant])
        flags.push_back(fmt::format("-D {}", shell_word(fmt::format("{}={}", name, value))));
    if (trial.step > 0) local = fmt::to_string(fmt::join(replay::candidate({}, space, trial).group, ","));
    if (!local.empty()) flags.push_back(fmt::format("--local {}", shell_word(local)));
    return flags.empty() ? "(no flags)" : fmt::to_string(fmt::join(flags, " "));
}

std::string table_of(const TuningJob& job, const replay::TuningSpace& space,
                     const std::vector<Trial>& trials) {
    constexpr std::array outcomes{"", "does not build", "does not run", "wrong", "crashed"};
    const Trial& untuned = trials.front();
    std::size_t width = 0;
    for (const Trial& trial : trials) width = std::max(width, flags_for(space, job.local, trial).size());
    std::string table = fmt::format("{:<{}}  {:>10}  {:>8}\n", "flags", width, "median ms", "speed-up");
    for (const Trial& trial : trials) {
        table += fmt::format("{:<{}}  ", flags_for(space, job.local, trial), width);
        if (trial.outcome != Trial::Outcome::right) {
            table += fmt::format("{}: {}", outcomes.at(static_cast<std::size_t>(trial.outcome)),
                                 job.reword(trial.remark.data()));
        } else {
            table += fmt::format("{:>10.4f}", trial.time.count());
            if (untuned.outcome == Trial::Outcome::right && trial.time.count() > 0)
                table += fmt::format("  {:>8.2f}", untuned.time / trial.time);
        }
        table += '\n';
    }
    const Trial* best = replay::best_of(trials);
    return best == nullptr ? table : fmt::format("{}best: {}\n", table, flags_for(space, job.local, *best));
}

}  // namespace

std::vector<Option> Tuning::options() {
    const Reader read_variation = [this](const std::string& text) {
        const auto [macro, list] = to_macro(text);
        std::vector<std::string>& values = variations_[macro];
        for (const std::string& value : base::fields(list, ',')) values.push_back(value);
        if (macro == text || std::ranges::any_of(values, &std::string::empty)) reject("NAME=A,B,C", text);
    };
    return {
        flag("--tune", "Find the quickest work-group size that gives the right result", is_wanted_),
        repeatable({"--vary", "NAME=A,B,C", "Have --tune try these values of a macro too", read_variation})};
}

void Tuning::check_options() const {
    if (!variations_.empty() && !is_wanted_) throw UsageError("--vary is for --tune; without it, use -D");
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
        space.variants = replay::variants_of(variations_, program.macros);
    } catch (const ArgumentError& error) {
        throw UsageError(fmt::format("--vary: {}", error.what()));
    }
    if (job.repeats > 0) space.timed_runs = job.repeats;
    return space;
}

replay::LaunchSpec Tuning::tune(const TuningJob& job) const {
    const replay::TuningSpace space = space_of(job);
    replay::TuningCallbacks callbacks = job.callbacks;
    callbacks.progress = [&](std::span<const Trial> so_far) {
        show_status(fmt::format("tuning: candidate {}, of variant {} of {}", so_far.size(),
                                so_far.back().variant + 1, space.variants.size()));
    };
    const std::vector<Trial> trials = replay::tune(job.spec, space, callbacks);
    clear_status();
    const Trial* best = replay::best_of(trials);
    if (best == nullptr && std::ranges::all_of(trials, &Trial::was_harmless))
        job.launch_aloud(replay::candidate(job.spec, space, {}));
    print(table_of(job, space, trials));
    if (best != nullptr) return replay::candidate(job.spec, space, *best);
    throw Error(job.spec.expectations.empty() ? "without --expect, tuning needs an untuned launch that works"
                                              : "no candidate gave the expected result");
}

}  // namespace clarion::cli
