#include "replay/tuner.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include "replay/arrays.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using replay::LaunchSpec;
using replay::Sizes;
using replay::Trial;
using replay::TuningSpace;
using replay::Variants;
using testing::ElementsAre;
using enum Trial::Outcome;

/// It writes 2 in 64 places, unless its groups have 32 work-items or FAULT names a fault.
LaunchSpec twos() {
    return {.program = {.source = R"(
                kernel void twos(global int* x) {
                #if FAULT == 2
                #error not this one
                #endif
                    for (int i = 0; i < STEP; ++i)
                        x[get_global_id(0) * STEP + i + (FAULT == 3 ? 1L << 45 : 0)] =
                            FAULT == 1 || get_local_size(0) == 32 ? 3 : 2;
                })",
                        .macros = {{"FAULT", "0"}, {"STEP", "1"}}},
            .kernel = "twos",
            .items = {64},
            .group = {16},
            .storage = {{zeros_of<int>({64})}},
            .arguments = {replay::StorageIndex{0}}};
}

std::vector<Trial::Outcome> outcomes_of(const std::vector<Trial>& trials) {
    std::vector<Trial::Outcome> outcomes(trials.size());
    std::ranges::transform(trials, outcomes.begin(), &Trial::outcome);
    return outcomes;
}

TEST(Tuner, TriesEachOtherGroupAgainstTheUntunedResult) {
    const TuningSpace space;
    const auto trials = replay::tune(twos(), space);
    ASSERT_THAT(outcomes_of(trials), ElementsAre(right, wrong, right));
    EXPECT_EQ(replay::spec_of(twos(), space, trials[0].candidate).group, Sizes{16});
    EXPECT_EQ(replay::spec_of(twos(), space, trials[1].candidate).group, Sizes{32});
    EXPECT_EQ(replay::spec_of(twos(), space, trials[2].candidate).group, Sizes{64});
    EXPECT_THAT(trials[1].remark.data(), mentions("'x': 64 of 64 values differ"));
    EXPECT_EQ(replay::best_of(trials)->time, std::min(trials[0].time, trials[2].time));
}

TEST(Tuner, AFaultyVariantCostsOnlyItsTrial) {
    LaunchSpec spec = twos();
    spec.expectations = {{"x", array_of(std::vector<int>(64, 2))}};
    const TuningSpace space{.variants = Variants({{"FAULT", {"1", "2", "3", "0"}}}),
                            .searches_groups = false};
    const auto trials = replay::tune(spec, space);
    ASSERT_THAT(outcomes_of(trials), ElementsAre(wrong, unbuildable, crashed, right));
    EXPECT_THAT(trials[1].remark.data(), mentions("not this one"));
    EXPECT_EQ(replay::best_of(trials), &trials[3]);
}

TEST(Tuner, ARangeMayFollowTheMacros) {
    const auto set_range = [](LaunchSpec& tried) {
        const int step = std::stoi(tried.program.macros.at("STEP"));
        if (64 % step != 0) throw Error("uneven");
        tried.items = {64 / step};
    };
    const TuningSpace space{.variants = Variants({{"STEP", {"1", "3", "4"}}}), .searches_groups = false};
    const auto trials = replay::tune(twos(), space, {.set_range = set_range});
    ASSERT_THAT(outcomes_of(trials), ElementsAre(right, unlaunchable, right));
    EXPECT_STREQ(trials[1].remark.data(), "uneven");
}

TEST(Tuner, ASearchGoesOnPastWrongCandidatesUntilNoneIsLeft) {
    const TuningSpace space{.variants = Variants({{"FAULT", {"0", "2"}}}), .budget = {{.trials = 100}}};
    const auto trials = replay::tune(twos(), space);
    EXPECT_EQ(trials[0].candidate, replay::Candidate{});
    // What does not build in one group size is tried in no other.
    EXPECT_THAT(outcomes_of(trials), testing::UnorderedElementsAre(right, wrong, right, unbuildable));
}

TEST(Tuner, EitherLimitOfABudgetEndsIt) {
    EXPECT_EQ(replay::tune(twos(), {.budget = {{.trials = 2}}}).size(), 2U);
    EXPECT_THAT(outcomes_of(replay::tune(twos(), {.budget = {{.time = std::chrono::seconds(0)}}})),
                ElementsAre(right));
}

TEST(Tuner, SaysWhyNothingRan) {
    const auto trials = replay::tune(twos(), {}, {.context = []() -> Context { throw Error("no device"); }});
    ASSERT_THAT(outcomes_of(trials), ElementsAre(unlaunchable));
    EXPECT_STREQ(trials[0].remark.data(), "no device");
    EXPECT_EQ(replay::best_of(trials), nullptr);
}

TEST(Tuner, LeavesNoWorkerWhenProgressThrows) {
    const replay::TuningCallbacks interrupted{
        .context = []() -> Context {
            for (;;) pause();
        },
        .progress = [](std::span<const Trial>) { throw std::range_error("stop"); }};
    EXPECT_THROW(replay::tune(twos(), {}, interrupted), std::range_error);
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

}  // namespace
}  // namespace clarion::test
