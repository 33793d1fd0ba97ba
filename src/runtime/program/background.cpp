#include "runtime/program/background.hpp"

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>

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

void wait_for_builds() {
    if (driver_was_forked()) return;  // A child has the count, but not the threads.
    RunningBuilds& builds = running_builds();
    std::unique_lock lock(builds.mutex);
    builds.ended.wait(lock, [&] { return builds.count == 0; });
}

/// As in lifetime.cpp: the objects of the thread that loads the library go before any global one.
[[maybe_unused]] const bool watching_builds = [] {
    struct Watch {
        ~Watch() { wait_for_builds(); }
    };
    thread_local const Watch watch;
    return true;
}();

}  // namespace

void build_in_background(std::function<void()> build) {
    // For an exit from another thread.
    [[maybe_unused]] static const int registered = std::atexit(wait_for_builds);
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
