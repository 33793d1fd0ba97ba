// Runs the tuner's search on recorded times, for tune.py.
//
//     bench_tune TABLE EVALUATIONS SEEDS CONSTRAINT...
//
// It prints a line for each seed, with the best time that it found.

#include <fmt/format.h>

#include "base/text.hpp"
#include "replay/search/search.hpp"

#include <fstream>

int main(int argc, char** argv) try {
    using namespace clarion;
    const std::vector<std::string> words(argv, argv + argc);
    std::ifstream table(words.at(1));
    std::string line;
    std::getline(table, line);
    const std::vector<std::string> names = base::fields(line, ',');
    replay::MacroValues values;
    std::map<replay::Macros, Milliseconds> times;
    while (std::getline(table, line)) {
        const std::vector<std::string> cells = base::fields(line, ',');
        replay::Macros macros;
        for (std::size_t i = 0; i + 1 < names.size(); ++i) {
            macros[names[i]] = cells.at(i);
            if (auto& known = values[names[i]]; std::ranges::count(known, cells[i]) == 0)
                known.push_back(cells[i]);
        }
        times[macros] = Milliseconds(std::stod(cells.back()));
    }

    const std::size_t evaluations = std::stoul(words.at(2));
    const std::size_t seeds = std::stoul(words.at(3));
    const replay::Variants variants(values, {},
                                    std::vector<replay::Constraint>(words.begin() + 4, words.end()));
    const auto no_groups = [](std::size_t) { return std::vector<replay::Group>(); };
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        std::vector<replay::Trial> trials;
        while (trials.size() < evaluations) {
            const auto next = replay::most_promising(variants, no_groups, trials, seed);
            if (!next) break;
            trials.push_back(
                {*next, replay::Trial::Outcome::right, times.at(variants.macros(next->variant))});
        }
        fmt::print("{}\n", std::ranges::min(trials, {}, &replay::Trial::time).time.count());
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
