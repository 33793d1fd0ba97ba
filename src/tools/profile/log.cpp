#include "tools/profile/log.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <unordered_map>

#include "channel/clock.hpp"
#include "channel/event_log.hpp"
#include "channel/interned.hpp"
#include "channel/journal.hpp"
#include "intercept/per_process.hpp"
#include "intercept/query.hpp"
#include "tools/profile/overhead.hpp"

namespace clarion::tools::profile {

using namespace channel::profile;
using channel::event_log::append;

namespace {

struct KnownSite {
    std::string function;
    channel::CallStack stack;
    std::string command;
    cl_device_id device = nullptr;
    const Site* site = nullptr;
};

struct Log {
    const int process = getpid();
    std::once_flag started;
    channel::Interned<KnownSite> sites;
    std::atomic<Index> site_count = 0;

    std::mutex mutex;  ///< Keeps the numbers below in the order of their events.
    Index calls = 0;
    Index commands = 0;
    std::unordered_map<std::uint64_t, Index> queues;  ///< By their time of creation.
};

Log& started_log() {
    Log& log = intercept::per_process<Log>();
    std::call_once(log.started, [&] { append(Started{log.process}, program_invocation_short_name); });
    return log;
}

int thread_id() {
    thread_local int process = 0;
    thread_local int thread = 0;
    if (const int now_in = intercept::per_process<Log>().process; std::exchange(process, now_in) != now_in)
        thread = gettid();
    return thread;
}

template <class Event>
Index numbered(const Event& call) {
    Log& log = started_log();
    const std::lock_guard lock(log.mutex);
    append(call);
    return log.calls++;
}

struct QueueFacts {
    explicit QueueFacts(const intercept::Queue& queue)
        : device(intercept::ask_text(intercept::driver.clGetDeviceInfo, queue.device, CL_DEVICE_NAME)) {
        using intercept::ask_device;
        seen.compute_units = ask_device<cl_uint>(queue.device, CL_DEVICE_MAX_COMPUTE_UNITS);
        seen.is_cpu = intercept::is_cpu(queue.device);
        seen.shares_host_memory =
            seen.is_cpu || ask_device<cl_bool>(queue.device, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
        seen.is_in_order = (queue.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    }

    QueueSeen seen;
    std::string device;
};

thread_local int overhead_depth = 0;

}  // namespace

void begin_log() {
    started_log();
}

const Site& site_of(std::string_view function, const channel::CallStack& stack, Category category,
                    std::string_view command, cl_device_id device) {
    Log& log = started_log();
    const auto fits = [&](const KnownSite& known) {
        return known.stack == stack && known.function == function && known.command == command &&
               known.device == device;
    };
    const auto make = [&] {
        const Overhead overhead;
        auto* site = new Site;
        site->index = log.site_count++;
        append(SiteSeen{site->index, category}, fmt::format("{1}{0}{2}{0}{3}", '\0', function, command,
                                                            channel::journal::encoded_stack(stack)));
        return KnownSite{std::string(function), stack, std::string(command), device, site};
    };
    return *log.sites.find_or_add(stack.hash() + std::hash<std::string_view>{}(command), fits, make).site;
}

Called called(const Site& site, std::int64_t start, std::int64_t end) {
    return {start, end, site.index, thread_id()};
}

Index log_call(const Called& call) {
    return numbered(call);
}

Index log_call(const Drained& call) {
    return numbered(call);
}

Index log_call(const SpentOn& call) {
    return numbered(call);
}

LoggedCommand log_command(Queued queued, const intercept::Queue& queue) {
    const QueueFacts& facts = queue.state<QueueFacts>(queue);
    Log& log = started_log();
    const std::lock_guard lock(log.mutex);
    const auto [known, is_new] = log.queues.try_emplace(queue.created_at, log.queues.size());
    if (is_new) append(facts.seen, facts.device);
    queued.queue = known->second;
    append(queued);
    return {log.calls++, log.commands++};
}

Overhead::Overhead() : start_(overhead_depth++ == 0 ? channel::now() : 0) {}

Overhead::~Overhead() {
    constexpr std::int64_t worth_an_event = 5000;
    if (--overhead_depth > 0) return;
    try {
        if (const std::int64_t end = channel::now(); end - start_ >= worth_an_event)
            numbered(Called{start_, end, none, thread_id()});
    } catch (const std::exception&) {
        channel::journal::count_lost_event();
    }
}

}  // namespace clarion::tools::profile
