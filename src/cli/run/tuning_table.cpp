#include "cli/run/tuning_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/run/launch_request.hpp"

namespace clarion::cli {

namespace {

using replay::Trial;

std::string for_a_shell(const std::string& word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("_=,./+-").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (std::ranges::all_of(word, is_plain)) return word;
    std::string text = "'";
    for (const char c : word) text += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    return text + '\'';
}

std::string flags_of(const replay::TuningSpace& space, std::string local, const Trial& trial) {
    std::vector<std::string> flags;
    for (const auto& [name, value] : space.variants[trial.variant])
        flags.push_back(fmt::format("-D {}", for_a_shell(fmt::format("{}={}", name, value))));
    if (trial.step > 0) local = fmt::to_string(fmt::join(replay::candidate({}, space, trial).group, ","));
    if (!local.empty()) flags.push_back(fmt::format("--local {}", for_a_shell(local)));
    return flags.empty() ? "(no flags)" : fmt::to_string(fmt::join(flags, " "));
}

}  // namespace

std::string tuning_table(const replay::TuningSpace& space, const std::string& local,
                         const std::vector<Trial>& trials) {
    constexpr std::array outcomes{"", "does not build", "does not run", "wrong", "crashed"};
    const Trial& untuned = trials.front();
    std::size_t width = 0;
    for (const Trial& trial : trials) width = std::max(width, flags_of(space, local, trial).size());
    std::string table = fmt::format("{:<{}}  {:>10}  {:>8}\n", "flags", width, "median ms", "speed-up");
    for (const Trial& trial : trials) {
        table += fmt::format("{:<{}}  ", flags_of(space, local, trial), width);
        if (trial.outcome != Trial::Outcome::right) {
            table += fmt::format("{}: {}", outcomes.at(static_cast<std::size_t>(trial.outcome)),
                                 in_command_terms(trial.remark.data()));
        } else {
            table += fmt::format("{:>10.4f}", trial.time.count());
            if (untuned.outcome == Trial::Outcome::right && trial.time.count() > 0)
                table += fmt::format("  {:>8.2f}", untuned.time / trial.time);
        }
        table += '\n';
    }
    const Trial* best = replay::best_of(trials);
    return best == nullptr ? table : fmt::format("{}best: {}\n", table, flags_of(space, local, *best));
}

}  // namespace clarion::cli
