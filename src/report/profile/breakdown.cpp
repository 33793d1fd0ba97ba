#include "report/profile/breakdown.hpp"

#include <utility>

namespace clarion::report::profile {

namespace {

/// Shorter delays are those of any launch.
constexpr Nanoseconds shortest_compile = 200'000;

template <class Items, class Test>
Coverage coverage_of(const Items& items, Test is_wanted) {
    std::vector<Interval> times;
    times.reserve(std::ranges::count_if(items, is_wanted));
    for (const auto& item : items) {
        if (is_wanted(item)) times.push_back(item.time);
    }
    return Coverage(std::move(times));
}

/// PoCL compiles for each group size, and NVIDIA's driver loads the code, just before a first launch starts.
Coverage compiles_in(const Recording& recording, const Coverage& calls) {
    const Profile& profile = recording.profile;
    std::vector<Nanoseconds> free_since(profile.queues.size());
    std::vector<Interval> delays;
    auto first_launch = recording.first_launches.begin();
    for (const Command& command : profile.commands) {
        first_launch = std::lower_bound(first_launch, recording.first_launches.end(), command.call);
        if (first_launch == recording.first_launches.end()) break;
        const Interval delay{std::max(profile.calls[command.call].time.start, free_since[command.queue]),
                             command.time.start};
        if (*first_launch == command.call && delay.length() >= shortest_compile)
            calls.for_each_in(delay, [&](const Interval& piece) { delays.push_back(piece); });
        free_since[command.queue] = command.time.end;
    }
    return Coverage(std::move(delays));
}

}  // namespace

Breakdown::Breakdown(const Recording& recording) {
    const Profile& profile = recording.profile;
    const Interval run{0, recording.length};
    const auto commands_of = [&](Category category) {
        return coverage_of(profile.commands, [&](const Command& command) {
            return profile.host_lines[recording.line_of(command.call)].category == category;
        });
    };
    const auto calls_of = [&](Category category) {
        return coverage_of(profile.calls, [&](const Call& call) {
            if (call.line == none) return category == Category::profiler;
            const HostLine& line = profile.host_lines[call.line];
            return line.command.empty() && line.category == category;
        });
    };
    Coverage host;
    Nanoseconds left = run.length();
    const auto put_down_to = [&](Category category, const Coverage& calls) {
        const Nanoseconds still_left = uncovered(run) - covered_.gaps_in(calls, run);
        totals_[static_cast<std::size_t>(category)] = std::exchange(left, still_left) - still_left;
    };

    covered_ = kernels_ = commands_of(Category::kernels);
    put_down_to(Category::kernels, host);
    covered_.add(commands_of(Category::transfers));
    host.add(calls_of(Category::transfers));
    put_down_to(Category::transfers, host);
    covered_.add(calls_of(Category::profiler));
    put_down_to(Category::profiler, host);

    calls_ = coverage_of(profile.calls, [](const Call& call) { return call.line != none; });
    compiles_ = compiles_in(recording, calls_);
    host.add(compiles_);
    for (const Category category : {Category::builds, Category::setup}) {
        host.add(calls_of(category));
        put_down_to(category, host);
    }
    put_down_to(Category::waits, calls_);
    totals_[static_cast<std::size_t>(Category::idle)] = left;
}

Nanoseconds Breakdown::idle(const Interval& interval) const {
    return uncovered(interval) - covered_.gaps_in(calls_, interval);
}

Nanoseconds Breakdown::compiling(const Interval& interval) const {
    return covered_.gaps_in(compiles_, interval);
}

Nanoseconds Breakdown::in_driver(const Interval& interval) const {
    return covered_.gaps_in(calls_, interval) - compiling(interval);
}

}  // namespace clarion::report::profile
