#include "tools/capture/backlog.hpp"

#include <cstdlib>
#include <list>

#include "channel/journal.hpp"
#include "intercept/per_process.hpp"
#include "intercept/waiting.hpp"

namespace clarion::tools::capture::backlog {

namespace {

using Launches = std::list<std::unique_ptr<TakenLaunch>>;

struct Backlog {
    std::atomic<std::size_t> size = 0;
    std::mutex arriving;  ///< Never held during a call to the driver, so a callback may wait for it.
    Launches arrivals;
    std::mutex collecting;
    Launches waiting;
};

/// False while the launch has yet to end.
bool store(TakenLaunch& launch) try {
    if (launch.before.status() > CL_COMPLETE) return false;
    launch.store_inputs();
    if (launch.after.status() > CL_COMPLETE) return false;
    launch.store_results();
    return true;
} catch (const std::exception& error) {
    channel::journal::count_unchecked_launch(launch.layout.launch.kernel, error.what());
    return true;
}

}  // namespace

void add(std::unique_ptr<TakenLaunch> launch) {
    // Registered after the driver's own handlers, so it runs before them.
    [[maybe_unused]] static const int watches_exit = std::atexit(collect);
    auto& backlog = intercept::per_process<Backlog>();
    const std::lock_guard lock(backlog.arriving);
    backlog.arrivals.push_back(std::move(launch));
    ++backlog.size;
}

void collect() {
    auto& backlog = intercept::per_process<Backlog>();
    if (backlog.size == 0) return;
    // The thread that is collecting may be waiting for a lock that the driver holds during a callback.
    const auto collecting = intercept::is_in_callback()
                                ? std::unique_lock(backlog.collecting, std::try_to_lock)
                                : std::unique_lock(backlog.collecting);
    if (!collecting) return;
    if (const std::lock_guard lock(backlog.arriving); !backlog.arrivals.empty())
        backlog.waiting.splice(backlog.waiting.end(), backlog.arrivals);
    backlog.size -= backlog.waiting.remove_if([](const auto& launch) { return store(*launch); });
}

}  // namespace clarion::tools::capture::backlog
