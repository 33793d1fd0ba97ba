#include "checks/common/timeline.hpp"

#include <algorithm>
#include <map>

#include "intercept/mirror/registry.hpp"

namespace clarion::checks::common::timeline {

struct Lane {
    /// For a chain: the lane of its whole queue, on which a number stands for all commands up to it.
    std::shared_ptr<Lane> queue;
    std::uint64_t last = 0;
    std::atomic<std::uint64_t> seen = 0;
    std::uint64_t seen_at = 0;       ///< The moment at which that last grew.
    std::uint64_t seen_earlier = 0;  ///< What it was before that moment.

    /// Too much, if it has grown at several moments since.
    [[nodiscard]] std::uint64_t seen_before(std::uint64_t moment) const {
        return seen_at < moment ? seen.load() : seen_earlier;
    }
};

namespace {

using intercept::Api;
using intercept::CommandType;
using intercept::Param;

constexpr std::size_t max_clock_size = 1024;

/// A command or a user event.
struct Node : Start {
    unsigned unmet = 0;  ///< While this is not 0, a user event holds it back and its clock is incomplete.
    bool is_stopped = false;
    Listener listener;
    std::vector<std::pair<std::shared_ptr<Node>, bool>> held;  ///< And whether by their wait lists.
};

struct NodeOfEvent {
    std::shared_ptr<Node> node;
};

struct QueueOrder {
    std::shared_ptr<Lane> lane = std::make_shared<Lane>();
    std::shared_ptr<Node> all;      ///< It ends with the last of the commands so far.
    std::shared_ptr<Node> barrier;  ///< The latest, in an out-of-order queue.
};

/// For each queue, the end of its commands up to the last that used an allocation.
struct LastUses {
    std::map<std::shared_ptr<Lane>, std::shared_ptr<Node>> ends;
};

constinit std::mutex timeline_mutex;
std::uint64_t command_count = 0;
std::atomic<std::uint64_t> in_doubt_up_to = 0;

/// A moment begins with each call that queues a command or sets a user event.
std::atomic<std::uint64_t> latest_moment = 0;
thread_local std::uint64_t moment_of_call = 0;

/// Never destroyed, and empty between calls. Programs queue commands from static destructors, when a thread's
/// own objects are gone.
thread_local union CurrentCommand {
    ~CurrentCommand() {}  // NOLINT(modernize-use-equals-default): that would delete it.

    Stamp stamp{};
} queueing;

void mark_seen(const Stamp& stamp) {
    Lane* lane = stamp.lane.get();
    if (lane == nullptr || stamp.number <= lane->seen) return;
    const std::uint64_t now = latest_moment;
    if (std::exchange(lane->seen_at, now) != now) lane->seen_earlier = lane->seen;
    lane->seen = stamp.number;
}

bool was_past(const Stamp& command, std::uint64_t moment) {
    const Lane* lane = command.lane.get();
    return lane == nullptr || command.number <= lane->seen_before(moment) ||
           (lane->queue && command.number <= lane->queue->seen_before(moment));
}

void see_start(const Node& node) {
    for (const Stamp& stamp : node.before.stamps()) mark_seen(stamp);
}

void see_end(const Node& node) {
    see_start(node);
    mark_seen(node.stamp);
}

/// Whether the end of one command implies that of the other, by their lanes alone.
bool implies(const Stamp& one, const Stamp& other) {
    return other.number <= one.number && (other.lane == one.lane || other.lane->queue == one.lane);
}

void inherit(Node& node, const Node& earlier, bool by_wait_list) {
    node.moment = std::max(node.moment, earlier.moment);
    node.before.join(earlier, node);
    node.is_stopped |= by_wait_list && earlier.is_stopped;
}

void wait_for(const std::shared_ptr<Node>& node, const std::shared_ptr<Node>& earlier, bool by_wait_list) {
    if (!earlier) return;
    if (earlier->unmet == 0) return inherit(*node, *earlier, by_wait_list);
    ++node->unmet;
    earlier->held.emplace_back(node, by_wait_list);
}

void announce(Node& node) {
    if (node.listener && !node.is_stopped) node.listener(node);
    node.listener = nullptr;
}

/// Null for an event of a command that the layer did not see.
std::shared_ptr<Node> node_of(const intercept::Object& event) {
    const auto* found = event.find_state<NodeOfEvent>();
    return found != nullptr ? found->node : nullptr;
}

void set_user_event(const std::shared_ptr<Node>& event, cl_int status) {
    if (!event || event->stamp.lane || event->unmet == 0 || status > CL_COMPLETE) return;
    event->unmet = 0;
    event->moment = ++latest_moment;
    event->is_stopped = status < 0;
    std::vector<std::shared_ptr<Node>> ready{event};
    for (std::size_t next = 0; next < ready.size(); ++next) {
        const std::shared_ptr<Node> node = std::move(ready[next]);
        announce(*node);
        for (const auto& [later, by_wait_list] : std::exchange(node->held, {})) {
            inherit(*later, *node, by_wait_list);
            if (--later->unmet == 0) ready.push_back(later);
        }
    }
}

/// In an out-of-order queue, a command goes on with a chain that ends in its wait list, or starts one.
std::shared_ptr<Lane> chain_for(const intercept::Command& command, const QueueOrder& queue) {
    for (const auto& event : command.wait_list) {
        const auto node = node_of(*event);
        const auto lane = node ? node->stamp.lane : nullptr;
        if (lane && lane->queue == queue.lane && lane->last == node->stamp.number) return lane;
    }
    auto lane = std::make_shared<Lane>();
    lane->queue = queue.lane;
    return lane;
}

std::shared_ptr<Node> add_node(const intercept::Command& command) {
    auto& queue = command.queue->state<QueueOrder>();
    const bool is_barrier = command.type == CommandType::barrier;
    const bool is_in_order = (command.queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    const bool follows_all =
        is_in_order || ((is_barrier || command.type == CommandType::marker) && command.wait_list.empty());

    auto node = std::make_shared<Node>();
    node->stamp = {follows_all ? queue.lane : chain_for(command, queue), ++command_count};
    node->stamp.lane->last = command_count;
    node->moment = moment_of_call;
    wait_for(node, follows_all ? queue.all : queue.barrier, false);
    for (const auto& event : command.wait_list) wait_for(node, node_of(*event), true);
    if (is_barrier && !is_in_order) queue.barrier = node;
    if (follows_all) return queue.all = node;

    auto all = std::make_shared<Node>();
    all->stamp = {queue.lane, command_count};
    wait_for(all, queue.all, false);
    wait_for(all, node, false);
    queue.all = std::move(all);
    return node;
}

void note_uses_of_allocations(const intercept::Command& command) {
    for (const intercept::MemoryUse& use : command.uses) {
        if (use.memory() != nullptr) continue;
        const auto& queue = command.queue->state<QueueOrder>();
        use.object->state<LastUses>().ends[queue.lane] = queue.all;
    }
}

void see_uses_end(const intercept::Object* allocation) {
    if (allocation == nullptr) return;
    const auto guard = lock();
    for (const auto& [queue, end] : allocation->state<LastUses>().ends) see_end(*end);
}

}  // namespace

bool is_past(const Stamp& command) {
    const Lane* lane = command.lane.get();
    return lane == nullptr || command.number <= lane->seen ||
           (lane->queue && command.number <= lane->queue->seen);
}

bool is_in_doubt(const Stamp& command) {
    return command.number <= in_doubt_up_to;
}

bool has_host_seen_end(const Stamp& command) {
    return is_past(command) || is_in_doubt(command);
}

Stamp current_command() {
    return queueing.stamp;
}

bool Clock::includes(const Stamp& command) const {
    const auto reaches = [&](const std::shared_ptr<Lane>& lane) {
        const auto found = std::ranges::lower_bound(stamps_, lane, std::less{}, &Stamp::lane);
        return found != stamps_.end() && found->lane == lane && found->number >= command.number;
    };
    return reaches(command.lane) || reaches(command.lane->queue);
}

void Clock::join(const Start& earlier, const Start& own) {
    const auto add = [&](const Stamp& stamp) {
        if (was_past(stamp, own.moment) || implies(own.stamp, stamp) || includes(stamp)) return;
        const auto place = std::ranges::lower_bound(stamps_, stamp.lane, std::less{}, &Stamp::lane);
        if (place != stamps_.end() && place->lane == stamp.lane) {
            place->number = stamp.number;
        } else {
            stamps_.insert(place, stamp);
        }
    };
    for (const Stamp& stamp : earlier.before.stamps_) add(stamp);
    add(earlier.stamp);
    while (stamps_.size() > max_clock_size) {
        const auto oldest = std::ranges::min_element(stamps_, {}, &Stamp::number);
        in_doubt_up_to = std::max<std::uint64_t>(in_doubt_up_to, oldest->number);
        stamps_.erase(oldest);
    }
}

bool Start::follows(const Stamp& other) const {
    return was_past(other, moment) || implies(stamp, other) || before.includes(other);
}

std::unique_lock<std::mutex> lock() {
    return std::unique_lock(timeline_mutex);
}

void before_call(const intercept::Call& call) {
    if (call.command) moment_of_call = ++latest_moment;
    // Before the driver has the call, since the commands that it lets go may end at once.
    if (call.function.api != Api::clSetUserEventStatus || !call.objects[0]) return;
    const auto guard = lock();
    set_user_event(node_of(*call.objects[0]), call.get<cl_int>(Param::execution_status));
}

void command_queued(const intercept::Call& call, const intercept::Command& command, Listener listener) {
    const auto* wanted = call.has(Param::event) ? call.get<cl_event*>(Param::event) : nullptr;
    const auto event = wanted != nullptr ? intercept::find_object(*wanted) : nullptr;
    const auto guard = lock();
    const std::shared_ptr<Node> node = add_node(command);
    note_uses_of_allocations(command);
    if (event) event->state<NodeOfEvent>().node = node;
    node->listener = std::move(listener);
    if (node->unmet == 0) announce(*node);
    if (command.is_blocking) see_end(*node);
    queueing.stamp = node->stamp;
}

void after_call(const intercept::Call& call) {
    if (call.command) queueing.stamp = {};
    const auto* subject = call.objects[0].get();
    const Api api = call.function.api;
    if (api == Api::clWaitForEvents &&
        (call.status == CL_SUCCESS || call.status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)) {
        for (const auto& event : call.listed)
            event_reached(static_cast<intercept::Event&>(*event), CL_COMPLETE);
    }
    if (call.status != CL_SUCCESS || subject == nullptr) return;
    if (api == Api::clCreateUserEvent && call.created) {
        const auto guard = lock();
        (call.created->state<NodeOfEvent>().node = std::make_shared<Node>())->unmet = 1;
    } else if (api == Api::clFinish) {
        const auto guard = lock();
        if (const auto& all = subject->state<QueueOrder>().all) see_end(*all);
    } else if (api == Api::clMemBlockingFreeINTEL) {
        see_uses_end(call.object<intercept::Object>(Param::ptr));
    } else if (api == Api::clGetEventProfilingInfo) {  // It fails until the command has ended.
        event_reached(static_cast<const intercept::Event&>(*subject), CL_COMPLETE);
    } else if (api == Api::clGetEventInfo &&
               call.get(Param::param_name) == CL_EVENT_COMMAND_EXECUTION_STATUS) {
        if (const auto* status = call.get<const cl_int*>(Param::param_value))
            event_reached(static_cast<const intercept::Event&>(*subject), *status);
    }
}

void event_reached(const intercept::Event& event, cl_int status) {
    if (status > CL_RUNNING) return;
    const auto guard = lock();
    const auto node = node_of(event);
    if (!node || !node->stamp.lane) return;
    if (status != CL_RUNNING) return see_end(*node);
    see_start(*node);
    mark_seen({node->stamp.lane, node->stamp.number - 1});
}

void lose_track() {
    const auto guard = lock();
    in_doubt_up_to = command_count;
}

}  // namespace clarion::checks::common::timeline
