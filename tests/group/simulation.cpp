#include "group/simulation.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

namespace clarion::test {

using namespace detail::sharing;

namespace {

constexpr double thread_start_seconds = 40e-6;

std::vector<Member> members_for(const std::vector<ModelDevice>& models) {
    std::vector<Member> members;
    members.reserve(models.size());
    for (std::size_t index = 0; index < models.size(); ++index)
        members.push_back(
            {.index = index, .feared_slowdown = index == 0 ? 1 : models[index].feared_slowdown});
    return members;
}

struct RunningPart {
    Assignment assignment;
    double seconds_left;
    bool builds;
};

void expect_each_item_once(std::vector<Items> done, const Workload& workload) {
    std::ranges::sort(done, {}, &Items::first);
    std::size_t next = 0;
    for (const Items& items : done) {
        ASSERT_EQ(items.first, next);
        ASSERT_EQ(items.first % workload.granularity, 0);
        ASSERT_GT(items.count, 0);
        next += items.count;
    }
    ASSERT_EQ(next, workload.count);
}

}  // namespace

Simulation::Simulation(std::vector<ModelDevice> models, Workload workload, double noise, unsigned seed)
    : devices(std::move(models)),
      workload_(workload),
      history_(members_for(devices)),
      noise_(noise),
      random_(seed) {}

double Simulation::seconds_for(std::size_t member, std::size_t count) {
    const ModelDevice& device = devices[member];
    const double exact =
        device.latency + device.seconds * workload_.work(count) / workload_.work(workload_.count);
    return exact * (1 + noise_ * std::uniform_real_distribution<double>()(random_));
}

double Simulation::call(Team left_out) {
    const Team accepted = (only(devices.size()) - 1) & ~left_out;
    items_done.assign(devices.size(), 0);
    const auto alone = history_.unmeasured_turn(accepted);
    if (!alone) return measured_call(history_.line_up(workload_, accepted));
    if (devices[*alone].fails) return measured_call(history_.line_up_alone(*alone, accepted));
    parts = 1;
    items_done[*alone] = workload_.count;
    return seconds_for(*alone, workload_.count);
}

double Simulation::measured_call(const std::vector<Member>& line_up) {
    Division division(workload_, line_up);
    std::vector<RunningPart> running;
    std::vector<Items> done;
    Team started = 0;
    double now = 0;
    const auto slowdown_of = [&](const RunningPart& part) {
        double slowdown = 1;
        for (const RunningPart& other : running)
            slowdown += &other == &part ? 0 : devices[other.assignment.member].drag;
        return slowdown;
    };
    const auto time_left = [&](const RunningPart& part) { return part.seconds_left * slowdown_of(part); };
    while (true) {
        for (const Assignment& next : division.assign(now)) {
            if (started != 0 && !has(started, next.member)) now += thread_start_seconds;
            started |= only(next.member);
            const double building = std::exchange(devices[next.member].build_seconds, 0);
            running.push_back({next, building + seconds_for(next.member, next.items.count), building > 0});
        }
        if (running.empty()) break;
        const auto first = std::ranges::min_element(running, {}, time_left);
        const double step = time_left(*first);
        for (RunningPart& part : running) part.seconds_left -= step / slowdown_of(part);
        now += step;
        const auto [member, items] = first->assignment;
        if (devices[member].fails) {
            division.fail(member);
        } else {
            division.finish(member, now, first->builds);
            items_done[member] += items.count;
            done.push_back(items);
        }
        running.erase(first);
    }
    parts = done.size();
    expect_each_item_once(done, workload_);
    history_.learn(division, now);
    ++measured_calls;
    return now;
}

double Simulation::mean_of(std::size_t calls) {
    double sum = 0;
    for (std::size_t number = 0; number < calls; ++number) sum += call();
    return sum / static_cast<double>(calls);
}

double Simulation::best_alone() const {
    double best = std::numeric_limits<double>::infinity();
    for (const ModelDevice& device : devices) {
        if (!device.fails) best = std::min(best, device.latency + device.seconds);
    }
    return best * (1 + noise_ / 2);
}

}  // namespace clarion::test
