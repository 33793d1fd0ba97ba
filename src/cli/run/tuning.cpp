#include "cli/run/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clarion::cli {

namespace {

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

std::string flags_of(const TuningPlan& plan, const Trial& trial) {
    std::vector<std::string> flags;
    for (const auto& [name, value] : plan.variants[trial.variant])
        flags.push_back(fmt::format("-D {}", for_a_shell(fmt::format("{}={}", name, value))));
    const std::string local = settings_of(plan, trial).local;
    if (!local.empty()) flags.push_back(fmt::format("--local {}", for_a_shell(local)));
    return flags.empty() ? "(no flags)" : fmt::to_string(fmt::join(flags, " "));
}

}  // namespace

std::vector<Macros> variants_of(const MacroValues& values, const Macros& defined) {
    constexpr std::size_t most_variants = 1024;
    std::vector<Macros> variants(1);
    for (auto [name, tried] : values) {
        if (const auto start = defined.find(name); start != defined.end()) {
            std::erase(tried, start->second);
            tried.insert(tried.begin(), start->second);
        }
        if (variants.size() * tried.size() > most_variants)
            throw UsageError(fmt::format("--vary: the combinations are over the limit of {}", most_variants));
        std::vector<Macros> more;
        for (const Macros& variant : variants) {
            for (const std::string& value : tried) more.emplace_back(variant)[name] = value;
        }
        variants = std::move(more);
    }
    return variants;
}

LaunchSettings settings_of(const TuningPlan& plan, const Trial& trial) {
    LaunchSettings settings = plan.untuned;
    for (const auto& [name, value] : plan.variants[trial.variant]) settings.macros[name] = value;
    if (trial.step > 0) settings.local = trial.group.data();
    return settings;
}

const Trial* best_of(const std::vector<Trial>& trials) {
    const Trial* best = nullptr;
    for (const Trial& trial : trials) {
        if (trial.outcome == Trial::Outcome::right && (best == nullptr || trial.time < best->time))
            best = &trial;
    }
    return best;
}

std::string tuning_table(const TuningPlan& plan, const std::vector<Trial>& trials) {
    constexpr std::array outcomes{"", "does not build", "does not run", "wrong", "crashed"};
    const Trial& untuned = trials.front();
    std::size_t width = 0;
    for (const Trial& trial : trials) width = std::max(width, flags_of(plan, trial).size());
    std::string table = fmt::format("{:<{}}  {:>10}  {:>8}\n", "flags", width, "median ms", "speed-up");
    for (const Trial& trial : trials) {
        table += fmt::format("{:<{}}  ", flags_of(plan, trial), width);
        if (trial.outcome != Trial::Outcome::right) {
            table += fmt::format("{}: {}", outcomes.at(static_cast<std::size_t>(trial.outcome)),
                                 trial.remark.data());
        } else {
            table += fmt::format("{:>10.4f}", trial.time.count());
            if (untuned.outcome == Trial::Outcome::right && trial.time.count() > 0)
                table += fmt::format("  {:>8.2f}", untuned.time / trial.time);
        }
        table += '\n';
    }
    const Trial* best = best_of(trials);
    return best == nullptr ? table : fmt::format("{}best: {}\n", table, flags_of(plan, *best));
}

}  // namespace clarion::cli
