#include <fmt/format.h>

#include <clarion/device_group.hpp>
#include <clarion/error.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>

#include "base/text.hpp"
#include "runtime/device/device_choice.hpp"
#include "runtime/fork.hpp"
#include "runtime/group/crew.hpp"
#include "runtime/group/job_history.hpp"

namespace clarion {

namespace sharing = detail::sharing;

struct detail::GroupState {
    /// The type of the work, the size class and the caller's key.
    using JobKind = std::tuple<std::type_index, int, std::string>;

    std::vector<Context> contexts;
    FailureHandler on_failure;
    std::mutex mutex;
    std::map<JobKind, std::shared_ptr<sharing::JobHistory>, std::less<>> histories;
    std::vector<DeviceFailure> failures;
};

using detail::GroupState;

namespace {

constexpr std::size_t most_histories = 4096;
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
std::vector<sharing::Member> likely_members(std::span<const Context> contexts, sharing::Team accepted) {
    std::vector<sharing::Member> members;
    members.reserve(contexts.size());
    for (std::size_t index = 0; index < contexts.size(); ++index) members.push_back({.index = index});
    std::ranges::stable_sort(members, std::greater(), [&](const sharing::Member& member) {
        return std::pair(sharing::has(accepted, member.index),
                         detail::merit(contexts[member.index].device()));
    });
    const Device& best = contexts[members.front().index].device();
    for (sharing::Member& member : members) {
        const Device& device = contexts[member.index].device();
        const bool twin = device.name == best.name && device.platform_name == best.platform_name &&
                          device.compute_units == best.compute_units;
        member.feared_slowdown = twin ? 1 : device.type == best.type ? 30 : 250;
    }
    return members;
}

std::vector<sharing::Member> fixed_members(std::span<const double> shares, sharing::Team accepted) {
    std::vector<sharing::Member> members;
    for (std::size_t index = 0; index < shares.size(); ++index) {
        if (!sharing::has(accepted, index)) continue;
        members.push_back(
            {.index = index, .role = shares[index] > 0 ? sharing::Role::working : sharing::Role::reserve});
    }
    return members;
}

sharing::Team accepted_members(std::span<const Context> contexts, const ShareOptions& options) {
    sharing::Team accepted = 0;
    for (std::size_t index = 0; index < contexts.size(); ++index) {
        if (!options.accepts || options.accepts(contexts[index].device())) accepted |= sharing::only(index);
    }
    if (accepted != 0) return accepted;
    throw ArgumentError("DeviceGroup::share(): `accepts` is false for every device of the group");
}

/// With the mutex held. Sizes within about 9% of one another count as one.
std::shared_ptr<sharing::JobHistory> history_of(GroupState& state, const DeviceGroup::Work& work,
                                                std::size_t count, std::string_view key,
                                                sharing::Team accepted) {
    const std::tuple kind(std::type_index(work.target_type()),
                          static_cast<int>(std::lround(8 * std::log2(static_cast<double>(count)))), key);
    if (const auto found = state.histories.find(kind); found != state.histories.end()) return found->second;
    if (state.histories.size() == most_histories) state.histories.clear();
    return state.histories[GroupState::JobKind(kind)] =
               std::make_shared<sharing::JobHistory>(likely_members(state.contexts, accepted));
}

std::vector<DeviceFailure> share_by_speed(GroupState& state, std::size_t count, sharing::Team accepted,
                                          const DeviceGroup::Work& work, const ShareOptions& options) {
    // Round sizes let a driver choose good work-groups, and spare it compiling for new ones at every call.
    const std::size_t granules = std::bit_floor(std::max<std::size_t>(1, count / options.granularity / 1024));
    const sharing::Workload workload{count, granules * options.granularity, options.overhead};
    std::unique_lock lock(state.mutex);
    const auto history = history_of(state, work, workload.count, options.key, accepted);
    const auto measure = [&](const std::vector<sharing::Member>& line_up, const DeviceGroup::Work& task) {
        lock.unlock();
        sharing::Division division(workload, line_up);
        sharing::Outcome outcome = sharing::carry_out(division, state.contexts, task, options.progress);
        lock.lock();
        history->learn(division, outcome.seconds);
        return std::move(outcome.failures);
    };
    // Only a crew can tell an Error that a Progress throws from a device's.
    const auto alone = options.progress ? std::nullopt : history->unmeasured_turn(accepted);
    if (!alone) return measure(history->line_up(workload, accepted), work);

    lock.unlock();
    const auto thrown =
        sharing::attempt(work, state.contexts[*alone], {0, count, *alone, [](double) {}}, options.work_waits);
    if (!thrown) return {};
    // A crew is shown the same failure, and so deals with it as in any other call.
    lock.lock();
    return measure(history->line_up_alone(*alone, accepted), [&](const Context& context, const Part& part) {
        if (part.member == *alone) std::rethrow_exception(thrown);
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
    : DeviceGroup(detail::means_all(base::environment("CLARION_DEVICE")) ? DeviceGroup("all")
                                                                         : DeviceGroup(Context())) {}

DeviceGroup::DeviceGroup(std::string_view choice, FailureHandler on_failure)
    : state_(std::make_shared<GroupState>()) {
    state_->on_failure = std::move(on_failure);
    if (detail::means_all(choice)) {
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
    const sharing::Team accepted = accepted_members(contexts(), options);

    std::vector<DeviceFailure> failed;
    if (count == 0) {
        // Only the progress is left to complete.
    } else if (contexts().size() == 1) {
        work(contexts().front(), {0, count, 0, options.progress ? options.progress : [](double) {}});
        if (!options.work_waits) contexts().front().finish();
    } else if (shares_.empty()) {
        failed = share_by_speed(*state_, count, accepted, work, options);
    } else {
        sharing::Division division({count, options.granularity, options.overhead},
                                   fixed_members(shares_, accepted), shares_);
        failed = sharing::carry_out(division, contexts(), work, options.progress).failures;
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
