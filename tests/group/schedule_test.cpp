#include <fmt/core.h>

#include <cmath>

#include "group/simulation.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using detail::scheduling::Workload;

constexpr Workload elements{1'000'000};
constexpr Workload rows_with_halo{2160, 1, 200};
constexpr std::size_t set_up_calls = 100;

/// The time of later calls, trials of other sets included, over that of the best device alone.
double settled_cost(Simulation simulation) {
    simulation.mean_of(set_up_calls);
    return simulation.mean_of(600) / simulation.best_alone();
}

TEST(Schedule, ASlowDeviceNeverCostsFivePercent) {
    for (const double seconds : {20e-6, 1e-3, 0.05, 10.0}) {
        for (const double slowdown : {2, 30, 1000}) {
            for (const Workload& workload : {elements, rows_with_halo, Workload{1}, Workload{40, 16}}) {
                for (const double drag : {0.0, 0.1, 1.0}) {
                    const ModelDevice slow{
                        .seconds = slowdown * seconds, .build_seconds = 1e-9, .drag = drag};
                    Simulation simulation({{.seconds = seconds}, slow}, workload, 0.1);
                    // A job that cannot be cut is offered to a new device only after many calls.
                    simulation.mean_of(workload.probe() > workload.count / 5 ? 300 : 0);
                    EXPECT_LT(settled_cost(simulation), 1.05) << fmt::format(
                        "{} s, {} times slower, {} items, drag {}", seconds, slowdown, workload.count, drag);
                }
            }
        }
    }
}

TEST(Schedule, ADeviceWithALongLatencyIsLeftOutOfShortJobsOnly) {
    const ModelDevice distant{.seconds = 0.01, .latency = 0.02};
    EXPECT_LT(settled_cost({{{.seconds = 0.01}, distant}, elements}), 1.02);
    EXPECT_LT(settled_cost({{{.seconds = 0.2}, {.seconds = 0.2, .latency = 0.02}}, elements}), 0.6);
}

TEST(Schedule, SharesFollowSpeed) {
    for (const double seconds : {0.01, 5.0}) {
        Simulation simulation({{.seconds = seconds}, {.seconds = 2 * seconds}, {.seconds = 4 * seconds}},
                              elements);
        EXPECT_LT(settled_cost(simulation), 1.1 * 4 / 7) << seconds;
        EXPECT_LT(settled_cost({{{.seconds = seconds}, {.seconds = seconds, .worst_slowdown = 1}}, elements}),
                  0.53);
    }
}

TEST(Schedule, FindsTheBestDeviceThoughAnotherLooksBetter) {
    EXPECT_LT(settled_cost({{{.seconds = 30e-3}, {.seconds = 1e-3}}, elements}), 1.05);
    EXPECT_LT(
        settled_cost({{{.seconds = 1e-6, .latency = 200e-6}, {.seconds = 5e-6, .latency = 20e-6}}, elements}),
        1.05);
    // In company the second looks the slower.
    EXPECT_LT(settled_cost({{{.seconds = 0.012, .drag = 2}, {.seconds = 0.01, .drag = 1}}, elements}), 1.05);
}

TEST(Schedule, KeepsAUsefulDeviceAndDropsAHarmfulOne) {
    const ModelDevice gpu{.seconds = 0.02, .worst_slowdown = 1};
    EXPECT_LT(settled_cost({{gpu, gpu, {.seconds = 0.2, .drag = 0.5}}, elements, 0.05}), 0.56);
}

TEST(Schedule, AShortFirstCallStaysOnTheLikeliestDevice) {
    for (const Workload& workload : {elements, rows_with_halo}) {
        Simulation simulation({{.seconds = 0.5, .build_seconds = 0.25}, {.seconds = 500, .build_seconds = 2}},
                              workload);
        EXPECT_LT(simulation.call(), 0.76);
        EXPECT_EQ(simulation.items_done[1], 0);
        EXPECT_LE(simulation.parts, 3);
    }
}

TEST(Schedule, ALongFirstCallIsSharedAtLittleRisk) {
    const auto first_call = [](const ModelDevice& other) {
        return Simulation({{.seconds = 60, .build_seconds = 0.25}, other}, elements).call() / 60;
    };
    EXPECT_LT(first_call({.seconds = 60, .build_seconds = 2}), 0.55);
    EXPECT_LT(first_call({.seconds = 120, .build_seconds = 2}), 0.72);
    EXPECT_LT(first_call({.seconds = 1800, .build_seconds = 2}), 1.01);
    EXPECT_LT(first_call({.seconds = 60'000, .build_seconds = 2}), 1.1);
    EXPECT_LT(first_call({.seconds = 600, .build_seconds = 2, .drag = 0.5}), 1.1);
    EXPECT_LT(first_call({.seconds = 2, .build_seconds = 2}), 0.15);
}

TEST(Schedule, IdenticalDevicesShareTheFirstCall) {
    const ModelDevice gpu{.seconds = 1, .worst_slowdown = 1, .build_seconds = 0.1};
    EXPECT_LT(Simulation({gpu, gpu}, elements).call(), 0.63);
}

TEST(Schedule, BuildingDoesNotCountAsSlowness) {
    Simulation simulation({{.seconds = 0.01}, {.seconds = 0.01, .build_seconds = 5}}, elements);
    simulation.mean_of(16);
    EXPECT_LT(simulation.call(), 0.0055);
}

TEST(Schedule, FollowsADeviceThatSlowsDownAndRecovers) {
    Simulation simulation({{.seconds = 0.01}, {.seconds = 0.01}}, elements);
    simulation.mean_of(set_up_calls);
    simulation.devices[1] = {.seconds = 0.01, .latency = 0.03};
    simulation.mean_of(10);
    EXPECT_LT(simulation.mean_of(300), 0.0105);
    simulation.devices[1].latency = 0;
    simulation.mean_of(800);
    EXPECT_LT(simulation.mean_of(300), 0.0055);
}

TEST(Schedule, AShortJobLeavesADeviceThatSlowsDown) {
    Simulation simulation({{.seconds = 20e-6}, {.seconds = 20e-6, .latency = 60e-6}}, elements);
    simulation.mean_of(500);
    simulation.devices[0].latency = 1e-3;
    simulation.mean_of(25);
    EXPECT_LT(simulation.mean_of(500), 1.1 * 80e-6);
}

TEST(Schedule, AFailedDeviceIsAskedAgainOnlyWhenNoOtherIsLeft) {
    Simulation simulation({{.seconds = 0.01, .fails = true}, {.seconds = 0.1}}, elements);
    simulation.call();
    simulation.devices[0].fails = false;
    simulation.mean_of(20);
    EXPECT_EQ(simulation.items_done[0], 0);
    simulation.devices[1].fails = true;
    simulation.call();
    EXPECT_EQ(simulation.items_done[0], elements.count);
}

TEST(Schedule, AnyDevicesDoEachItemOnceAndNearlyAlwaysFindTheBest) {
    int missed = 0;
    for (unsigned seed = 0; seed < 150; ++seed) {
        std::mt19937 random(seed);
        const auto between = [&](double low, double high) {
            return low * std::pow(high / low, std::uniform_real_distribution<double>()(random));
        };
        const double seconds = between(1e-5, 10);
        std::vector<ModelDevice> models(2 + random() % 3);
        for (ModelDevice& model : models) {
            model = {.seconds = seconds * between(1, 100),
                     .latency = between(1e-5, 1e-2),
                     .worst_slowdown = random() % 4 == 0 ? 1.0 : 30.0,
                     .build_seconds = between(0.01, 2),
                     .drag = between(0.001, 1),
                     .fails = random() % 8 == 0};
        }
        models[random() % models.size()].fails = false;
        const auto count = static_cast<std::size_t>(between(1, 1e7));
        const Workload workload{count, static_cast<std::size_t>(between(1, 100)), random() % 2 * count / 20};
        Simulation simulation(models, workload, 0.1, seed);
        simulation.mean_of(200);
        const double settled = simulation.mean_of(500);
        missed += settled > 1.05 * simulation.best_alone() ? 1 : 0;
        const ModelDevice& likeliest = *std::ranges::find(models, false, &ModelDevice::fails);
        EXPECT_LT(settled, 1.05 * Simulation({likeliest}, workload, 0.1).best_alone()) << "seed " << seed;
    }
    EXPECT_LE(missed, 3);
}

}  // namespace
}  // namespace clarion::test
