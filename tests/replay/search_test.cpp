#include "replay/search/search.hpp"

#include <fmt/core.h>

#include <set>

#include "replay/landscapes.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using replay::Candidate;
using replay::Constraint;
using replay::Macros;
using replay::Variants;

std::vector<Macros> macros_of(const Variants& variants) {
    std::vector<Macros> all(variants.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = variants.macros(i);
    return all;
}

Variants where(const replay::MacroValues& values, const std::string& condition) {
    return Variants(values, {{"N", "0x10"}}, std::array{Constraint(condition)});
}

auto is_refused_with(const std::string& words) {
    return testing::ThrowsMessage<ArgumentError>(testing::HasSubstr(words));
}

void expect_as_in_c(const std::string& text, const std::function<bool(int, int, int)>& in_c) {
    const Constraint constraint(text);
    for (int i = 0; i < 9 * 9 * 9; ++i) {
        const std::map<std::string, int> all{{"A", i / 81 - 4}, {"B", i / 9 % 9 - 4}, {"C", i % 9 - 4}};
        std::vector<std::int64_t> values(constraint.names().size());
        std::ranges::transform(constraint.names(), values.begin(),
                               [&](const auto& name) { return all.at(name); });
        ASSERT_EQ(constraint.holds(values), in_c(all.at("A"), all.at("B"), all.at("C")))
            << text << " at " << i;
    }
}

// NOLINTBEGIN: the compiler is to read these as they are.
#define EXPECT_AS_IN_C(...) expect_as_in_c(#__VA_ARGS__, [](int A, int B, int C) { return __VA_ARGS__; })

TEST(Constraint, MeansWhatItDoesInC) {
    EXPECT_AS_IN_C(A - B - C == 1);
    EXPECT_AS_IN_C(A + B * C > -A * 2);
    EXPECT_AS_IN_C(C == 0 || A * B / C % 3 <= -1);
    EXPECT_AS_IN_C(B != 0 && A % B == 0 && !(C < A));
    EXPECT_AS_IN_C((A >= B) + (B < C) != (!A || - -C * 010 == 0x10L));
}
// NOLINTEND

TEST(Constraint, BindsAndTighterThanOr) {
    EXPECT_TRUE(Constraint("1 || 1 && 0").holds({}));
    EXPECT_TRUE(Constraint("0 && 1 || 1").holds({}));
}

TEST(Constraint, RefusesWhatItCannotReadOrCompute) {
    for (const auto& [text, words] :
         std::map<std::string, std::string>{{"", "but got the end"},
                                            {"A = 1", "but got '= 1'"},
                                            {"A and N", "but got 'and N'"},
                                            {"(A > 1", "expected an operator or ')'"},
                                            {"A > 1.5", "expected a whole number"},
                                            {"A < 99999999999999999999", "expected a whole number"},
                                            {"1 < A + 1 < 8", "join two comparisons"},
                                            {std::string(2000, '('), "over the limit"},
                                            {"N / (A - 2)", "divides by zero with N=16, A=2"},
                                            {"A * 0x7fffffffffffffff", "overflows with A=2"},
                                            {"B", "whole numbers, but B is 'x'"},
                                            {"C", "neither varied nor defined"},
                                            {"A > N", "no combination"}}) {
        const std::string& condition = text;
        EXPECT_THAT([&] { where({{"A", {"1", "2"}}, {"B", {"x"}}}, condition); }, is_refused_with(words));
    }
}

TEST(Variants, StartFromTheDefinedValues) {
    EXPECT_THAT(macros_of(Variants({{"A", {"1", "2"}}, {"B", {"x", "y"}}}, {{"A", "2"}, {"C", "0"}})),
                testing::ElementsAre(Macros{{"A", "2"}, {"B", "x"}}, Macros{{"A", "2"}, {"B", "y"}},
                                     Macros{{"A", "1"}, {"B", "x"}}, Macros{{"A", "1"}, {"B", "y"}}));
}

TEST(Variants, KeepToTheirConstraints) {
    const Variants variants =
        where({{"A", {"8", "2", "4"}}, {"Z", {"2", "4", "8"}}}, "A * Z <= N && A + Z > 4");
    ASSERT_THAT(macros_of(variants),
                testing::ElementsAre(Macros{{"A", "8"}, {"Z", "2"}}, Macros{{"A", "2"}, {"Z", "4"}},
                                     Macros{{"A", "2"}, {"Z", "8"}}, Macros{{"A", "4"}, {"Z", "2"}},
                                     Macros{{"A", "4"}, {"Z", "4"}}));
    EXPECT_THAT(variants.neighbours(4), testing::UnorderedElementsAre(1, 3));
    EXPECT_THAT(variants.position(0), testing::ElementsAre(1, 0));
    EXPECT_THAT(variants.position(1), testing::ElementsAre(0, 0.5));
}

TEST(Variants, AreCountedAfterTheConstraintsThatApplySoFar) {
    replay::MacroValues values;
    std::vector<Constraint> constraints;
    for (char name = 'A'; name <= 'Z'; ++name) {
        values[{name}] = {"0", "1", "2", "3"};
        if (name != 'A') constraints.emplace_back(fmt::format("{} == A", name));
    }
    EXPECT_EQ(Variants(values, {}, constraints).size(), 4U);
    const std::vector<std::string> many(4000, "1");
    EXPECT_THAT([&] { Variants({{"A", many}, {"B", many}}); }, is_refused_with("over the limit"));
}

TEST(Search, TriesEachCandidateOnceWhateverBecomesOfThem) {
    const Variants variants = where({{"A", {"1", "2", "3", "4"}}, {"B", {"1", "2", "3", "4"}}}, "A != B");
    const auto groups_of = [](std::size_t variant) {
        std::vector<replay::Group> groups(variant % 7);
        for (std::size_t i = 0; i < groups.size(); ++i) groups[i][0] = 16 << i;
        return groups;
    };
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
        std::mt19937 random(seed);
        std::vector<replay::Trial> trials;
        std::set<Candidate> tried;
        while (const auto next = seed == 0 ? replay::next_in_order(variants, groups_of, trials)
                                           : replay::most_promising(variants, groups_of, trials, seed)) {
            ASSERT_TRUE(tried.insert(*next).second);
            using enum replay::Trial::Outcome;
            trials.push_back({*next, random() % 3 < seed ? wrong : right, Milliseconds(random() % 2)});
        }
        EXPECT_EQ(trials.front().candidate, Candidate{});
        EXPECT_EQ(tried.size(), 12U + 21 + 10);
    }
}

/// Of 10 landscapes, those in which it comes within 5% in a tenth of the candidates.
int successes_in(Landscape (*make)(std::mt19937&)) {
    int successes = 0;
    for (std::uint32_t seed = 1000; seed < 1010; ++seed) {
        std::mt19937 random(seed);
        const SimulatedTuning tuning{.has_groups = seed % 2 == 1};
        successes += tuning.trials_needed(make(random), seed, 120) <= 120 ? 1 : 0;
    }
    return successes;
}

// The margins allow for another platform's rounding.
TEST(Search, ComesNearTheBestInATenthOfTheTrials) {
    EXPECT_GE(successes_in(valley), 9);
    EXPECT_GE(successes_in(jumble), 9);
    EXPECT_GE(successes_in(cliffs), 9);
    EXPECT_GE(successes_in(decoy), 5);
}

}  // namespace
}  // namespace clarion::test
