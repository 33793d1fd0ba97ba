#include "runtime/program/background.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/system/threads.hpp"
#include "runtime/lifetime.hpp"

namespace clarion::detail {

namespace {

struct RunningBuilds {
    std::mutex mutex;
    std::condition_variable ended;
    std::size_t count = 0;
};

RunningBuilds& running_builds() {
    static auto* const builds = new RunningBuilds;  // Never destroyed: see lifetime.hpp.
    return *builds;
}

}  // namespace

void wait_for_builds() {
    if (driver_was_forked()) return;  // A child has the count, but not the threads.
    RunningBuilds& builds = running_builds();
    std::unique_lock lock(builds.mutex);
    builds.ended.wait(lock, [&] { return builds.count == 0; });
}

void build_in_background(std::function<void()> build) {
    base::call_before_exit(wait_for_builds);  // This thread may be the one that calls exit().
    RunningBuilds& builds = running_builds();
    const std::scoped_lock lock(builds.mutex);
    std::thread([&builds, work = std::move(build)]() mutable {
        work();
        work = nullptr;  // What it holds may call the driver as it goes.
        const std::scoped_lock held(builds.mutex);
        --builds.count;
        builds.ended.notify_all();
    }).detach();
    ++builds.count;
}

}  // namespace clarion::detail
