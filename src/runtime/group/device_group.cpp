#include <fmt/format.h>

#include <clarion/device_group.hpp>
#include <clarion/error.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <map>
#include <mutex>
#include <typeindex>

#include "base/text.hpp"
#include "runtime/device/device_choice.hpp"
#include "runtime/group/executor.hpp"
#include "runtime/group/selector.hpp"
#include "runtime/lifetime.hpp"

namespace clarion {

namespace scheduling = detail::scheduling;

struct detail::GroupState {
    /// The type of the work, the size class, the accepted devices and the caller's key.
    using JobKind = std::tuple<std::type_index, int, scheduling::DeviceSet, std::string>;

    std::vector<Context> contexts;
    FailureHandler on_failure;
    std::mutex mutex;
    std::map<JobKind, std::shared_ptr<scheduling::Selector>, std::less<>> selectors;
    std::vector<DeviceFailure> failures;
};

using detail::GroupState;

namespace {

constexpr std::size_t most_selectors = 4096;
constexpr std::size_t most_failures = 100;

void note_failure(GroupState& state, const DeviceFailure& failure) {
    {
        const std::scoped_lock lock(state.mutex);
        if (std::ranges::count(state.failures, failure.message, &DeviceFailure::message) != 0) return;
        if (state.failures.size() == most_failures) state.failures.erase(state.failures.begin());
        state.failures.push_back(failure);
    }
    if (state.on_failure) state.on_failure(failure);
}

void open_all(GroupState& state) {
    find_device("");  // Explains why there is none.
    std::vector<DeviceFailure> failures;
    std::string causes;
    cl_int status = CL_SUCCESS;
    // Where one platform cannot open a device, another may.
    std::vector<Device> untried = devices();
    std::vector<const Device*> chosen = detail::distinct_devices(untried);
    for (std::size_t next = 0; next < std::min(chosen.size(), max_group_devices);) {
        const Device& device = *chosen[next];
        try {
            state.contexts.emplace_back(device);
            ++next;
        } catch (const Error& error) {
            failures.push_back({device, fmt::format("{} is left out: {}", device.label(), error.what())});
            causes += fmt::format("\n{}: {}", device.label(), error.what());
            status = error.status();
            untried[device.index].available = false;
            chosen = detail::distinct_devices(untried);
            state.contexts.clear();
            next = 0;
        }
    }
    if (state.contexts.empty()) throw Error("every device failed:" + causes, status);
    for (const DeviceFailure& failure : failures) note_failure(state, failure);
}

/// In order of likely speed.
std::vector<scheduling::Member> likely_members(std::span<const Context> contexts,
                                               scheduling::DeviceSet accepted) {
    std::vector<scheduling::Member> members;
    for (std::size_t index = 0; index < contexts.size(); ++index) {
        if (scheduling::has(accepted, index)) members.push_back({.index = index});
    }
    std::ranges::stable_sort(members, std::greater(), [&](const scheduling::Member& member) {
        return detail::merit(contexts[member.index].device());
    });
    const Device& best = contexts[members.front().index].device();
    for (scheduling::Member& member : members) {
        const Device& device = contexts[member.index].device();
        const bool same_model = device.name == best.name && device.platform_name == best.platform_name &&
                                device.compute_units == best.compute_units;
        member.worst_slowdown = same_model ? 1 : device.type == best.type ? 30 : 250;
    }
    return members;
}

std::vector<scheduling::Member> fixed_members(std::span<const double> shares,
                                              scheduling::DeviceSet accepted) {
    std::vector<scheduling::Member> members;
    for (std::size_t index = 0; index < shares.size(); ++index) {
        if (!scheduling::has(accepted, index)) continue;
        const auto role = shares[index] > 0 ? scheduling::Role::active : scheduling::Role::standby;
        members.push_back({.index = index, .role = role, .fixed_share = shares[index]});
    }
    return members;
}

scheduling::DeviceSet accepted_members(std::span<const Context> contexts, const ShareOptions& options) {
    scheduling::DeviceSet accepted = 0;
    for (std::size_t index = 0; index < contexts.size(); ++index) {
        if (!options.accepts || options.accepts(contexts[index].device()))
            accepted |= scheduling::only(index);
    }
    if (accepted != 0) return accepted;
    throw ArgumentError("DeviceGroup::share(): `accepts` is false for every device of the group");
}

/// With the mutex held. Sizes within about 9% of one another count as one.
std::shared_ptr<scheduling::Selector> selector_of(GroupState& state, const DeviceGroup::Work& work,
                                                  const scheduling::Workload& workload, std::string_view key,
                                                  scheduling::DeviceSet accepted) {
    const auto size_class = static_cast<int>(std::lround(8 * std::log2(static_cast<double>(workload.count))));
    const std::tuple kind(std::type_index(work.target_type()), size_class, accepted, key);
    if (const auto found = state.selectors.find(kind); found != state.selectors.end()) return found->second;
    if (state.selectors.size() == most_selectors) state.selectors.clear();
    return state.selectors[GroupState::JobKind(kind)] =
               std::make_shared<scheduling::Selector>(likely_members(state.contexts, accepted), workload);
}

std::vector<DeviceFailure> share_by_speed(GroupState& state, std::size_t count,
                                          scheduling::DeviceSet accepted, const DeviceGroup::Work& work,
                                          const ShareOptions& options) {
    // Round sizes let a driver choose good work-groups, and spare it compiling for new ones at every call.
    const std::size_t granules = std::bit_floor(std::max<std::size_t>(1, count / options.granularity / 1024));
    const scheduling::Workload workload{count, granules * options.granularity, options.overhead};
    std::unique_lock lock(state.mutex);
    const auto selector = selector_of(state, work, workload, options.key, accepted);
    const scheduling::DeviceSet set = selector->current();
    const auto dispatch = [&](const DeviceGroup::Work& task) {
        scheduling::Dispatcher dispatcher(workload, selector->members_for(set));
        lock.unlock();
        scheduling::Outcome outcome = scheduling::execute(dispatcher, state.contexts, task, options);
        lock.lock();
        selector->record(set, dispatcher, outcome.seconds);
        return std::move(outcome.failures);
    };
    // Only execute() can tell an Error that a Progress throws from a device's.
    if (options.progress || !selector->is_settled_on_one()) return dispatch(work);

    // A Dispatcher and an Executor would add some microseconds, which show in a short call.
    lock.unlock();
    const auto member = static_cast<std::size_t>(std::countr_zero(set));
    const auto start = std::chrono::steady_clock::now();
    const auto thrown = scheduling::run_part(work, state.contexts[member], {0, count, member, [](double) {}},
                                             options.work_waits);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    lock.lock();
    if (!thrown) {
        selector->record(set, workload, taken.count());
        return {};
    }
    // Replaying the failure has it handled as in any other call.
    return dispatch([&](const Context& context, const Part& part) {
        if (part.member == member) std::rethrow_exception(thrown);
        work(context, part);
    });
}

}  // namespace

void detail::require_items(std::size_t items, std::size_t per_item, std::size_t available) {
    if (per_item == 0 || items <= available / per_item) return;
    throw ArgumentError(fmt::format("Part::of(): the array has {} elements, too few for {} items of {} each",
                                    available, items, per_item));
}

DeviceGroup::DeviceGroup()
    : DeviceGroup(means_all_devices(base::environment("CLARION_DEVICE")) ? DeviceGroup("all")
                                                                         : DeviceGroup(Context())) {}

DeviceGroup::DeviceGroup(std::string_view choice, FailureHandler on_failure)
    : state_(std::make_shared<GroupState>()) {
    state_->on_failure = std::move(on_failure);
    if (means_all_devices(choice)) {
        open_all(*state_);
    } else {
        state_->contexts.emplace_back(choice);
    }
}

DeviceGroup::DeviceGroup(std::vector<Context> contexts, FailureHandler on_failure)
    : state_(std::make_shared<GroupState>()) {
    if (contexts.empty() || contexts.size() > max_group_devices) {
        throw ArgumentError(fmt::format("DeviceGroup: a group has 1 to {} contexts, but got {}",
                                        max_group_devices, contexts.size()));
    }
    for (const Context& context : contexts) {
        if (std::ranges::count(contexts, context.queue_handle(), &Context::queue_handle) == 1) continue;
        throw ArgumentError(
            fmt::format("DeviceGroup: the context of {} is given twice", context.device().label()));
    }
    state_->contexts = std::move(contexts);
    state_->on_failure = std::move(on_failure);
}

const std::vector<Context>& DeviceGroup::contexts() const noexcept {
    return state_->contexts;
}

void DeviceGroup::share(std::size_t count, const Work& work, const ShareOptions& options) const {
    detail::require_unforked();
    if (!work) throw ArgumentError("DeviceGroup::share(): `work` is empty");
    if (options.granularity == 0)
        throw ArgumentError("DeviceGroup::share(): the granularity must be at least 1");
    const scheduling::DeviceSet accepted = accepted_members(contexts(), options);

    std::vector<DeviceFailure> failed;
    if (count == 0) {
        // Only the progress is left to complete.
    } else if (contexts().size() == 1) {
        work(contexts().front(), {0, count, 0, options.progress ? options.progress : [](double) {}});
        if (!options.work_waits) contexts().front().finish();
    } else if (shares_.empty()) {
        failed = share_by_speed(*state_, count, accepted, work, options);
    } else {
        scheduling::Dispatcher dispatcher({count, options.granularity, options.overhead},
                                          fixed_members(shares_, accepted));
        failed = scheduling::execute(dispatcher, contexts(), work, options).failures;
    }
    for (const DeviceFailure& failure : failed) note_failure(*state_, failure);
    if (options.progress) options.progress(1);
}

DeviceGroup DeviceGroup::with_shares(std::vector<double> shares) const {
    const auto valid = [](double share) { return share >= 0 && share <= 1e300; };
    if (shares.size() != contexts().size() || !std::ranges::all_of(shares, valid) ||
        std::ranges::max(shares) == 0) {
        throw ArgumentError(
            fmt::format("DeviceGroup::with_shares(): expected {} finite shares, none negative and "
                        "not all 0, but got [{}]",
                        contexts().size(), fmt::join(shares, ", ")));
    }
    DeviceGroup fixed = *this;
    fixed.shares_ = std::move(shares);
    return fixed;
}

std::vector<DeviceFailure> DeviceGroup::failures() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->failures;
}

}  // namespace clarion
