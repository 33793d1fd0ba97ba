#include "group/simulation.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace clarion::test {

using namespace detail::scheduling;

namespace {

constexpr double thread_start_seconds = 40e-6;

std::vector<Member> members_for(const std::vector<ModelDevice>& models) {
    std::vector<Member> members;
    members.reserve(models.size());
    for (std::size_t index = 0; index < models.size(); ++index)
        members.push_back({.index = index, .worst_slowdown = index == 0 ? 1 : models[index].worst_slowdown});
    return members;
}

struct RunningPart {
    Dispatcher::Assignment assignment;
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
      selector_(members_for(devices), workload),
      noise_(noise),
      random_(seed) {}

double Simulation::seconds_for(std::size_t member, std::size_t count) {
    const ModelDevice& device = devices[member];
    const double exact =
        device.latency + device.seconds * workload_.work(count) / workload_.work(workload_.count);
    return exact * (1 + noise_ * std::uniform_real_distribution<double>()(random_));
}

double Simulation::call() {
    items_done.assign(devices.size(), 0);
    const DeviceSet set = selector_.current();
    const auto first = static_cast<std::size_t>(std::countr_zero(set));
    if (!selector_.is_settled_on_one() || devices[first].fails) return dispatched_call(set);
    parts = 1;
    items_done[first] = workload_.count;
    const double seconds = seconds_for(first, workload_.count);
    selector_.record(set, workload_, seconds);
    return seconds;
}

double Simulation::dispatched_call(DeviceSet set) {
    Dispatcher dispatcher(workload_, selector_.members_for(set));
    std::vector<RunningPart> running;
    std::vector<Items> done;
    DeviceSet started = 0;
    double now = 0;
    const auto slowdown_of = [&](const RunningPart& part) {
        double slowdown = 1;
        for (const RunningPart& other : running)
            slowdown += &other == &part ? 0 : devices[other.assignment.member].drag;
        return slowdown;
    };
    const auto time_left = [&](const RunningPart& part) { return part.seconds_left * slowdown_of(part); };
    while (true) {
        for (const Dispatcher::Assignment& next : dispatcher.assign(now)) {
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
            dispatcher.fail(member);
        } else {
            dispatcher.finish(member, now, first->builds);
            items_done[member] += items.count;
            done.push_back(items);
        }
        running.erase(first);
    }
    parts = done.size();
    expect_each_item_once(done, workload_);
    selector_.record(set, dispatcher, now);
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
