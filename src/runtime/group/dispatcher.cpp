#include "runtime/group/dispatcher.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clarion::detail::scheduling {

namespace {

/// What an untried device may spend on building. A part cannot be taken back, so the call would wait for it.
constexpr double set_up_seconds = 1.5;

/// A share that takes over twice as long is handed out in pieces, so that a wrong estimate can be corrected.
constexpr double piece_seconds = 0.1;

}  // namespace

std::size_t Workload::rounded(double items) const {
    const auto granule = static_cast<double>(granularity);
    const double granules = std::max(1.0, std::round(items / granule));
    if (granules * granule >= static_cast<double>(count)) return count;
    return static_cast<std::size_t>(granules) * granularity;
}

void Speed::add(double part_work, double part_seconds) {
    const double kept = part_work > work ? 0 : 0.5;
    work = kept * work + part_work;
    seconds = kept * seconds + std::max(part_seconds, 1e-9);
}

Dispatcher::Dispatcher(const Workload& workload, std::vector<Member> members)
    : workload_(workload),
      members_(std::move(members)),
      queue_{{0, workload.count}},
      fixed_(std::ranges::max(members_, {}, &Member::fixed_share).fixed_share > 0) {
    keep_one_active();
}

std::vector<Dispatcher::Assignment> Dispatcher::assign(double now) {
    std::vector<Assignment> started;
    add_devices_to_long_job();
    drop_devices_that_interfere();
    for (std::size_t turn = 0; turn < members_.size() && !queue_.empty(); ++turn) {
        // The fastest comes last, and takes what rounding has left.
        Member& member = members_[fixed_ ? turn : members_.size() - 1 - turn];
        if (member.role != Role::active || member.part) continue;
        Items& next = queue_.back();
        const Items part{next.first,
                         std::min(next.count, fixed_ ? fixed_part(member) : measured_part(member, now))};
        if (part.count == 0) continue;
        next = {next.first + part.count, next.count - part.count};
        if (next.count == 0) queue_.pop_back();
        member.part = part;
        member.started = now;
        member.worked = true;
        started.push_back({member.index, part});
    }
    return started;
}

void Dispatcher::finish(std::size_t member, double now, bool built) {
    Member& done = *std::ranges::find(members_, member, &Member::index);
    const double work = workload_.work(std::exchange(done.part, std::nullopt)->count);
    if (built || !done.speed.known()) typical_ = false;
    if (std::exchange(done.speed.warm, true) && !built) done.speed.add(work, now - done.started);
}

void Dispatcher::fail(std::size_t member) {
    Member& failed = *std::ranges::find(members_, member, &Member::index);
    queue_.push_back(*std::exchange(failed.part, std::nullopt));
    failed.role = Role::failed;
    typical_ = false;
    rate_alone_ = 0;
    keep_one_active();
}

void Dispatcher::keep_one_active() {
    const auto next = std::ranges::find_if(members_, [](const Member& m) { return m.role != Role::failed; });
    if (count_of(Role::active) == 0 && next != members_.end()) next->role = Role::active;
}

bool Dispatcher::busy() const {
    return std::ranges::any_of(members_, [](const Member& member) { return member.part.has_value(); });
}

std::size_t Dispatcher::count_of(Role role) const {
    return static_cast<std::size_t>(std::ranges::count(members_, role, &Member::role));
}

std::size_t Dispatcher::remaining() const {
    std::size_t count = 0;
    for (const Items& items : queue_) count += items.count;
    return count;
}

/// A device joins if its set-up and its probe, at its worst, would be over before the others end the job.
void Dispatcher::add_devices_to_long_job() {
    if (count_of(Role::if_long) == 0) return;
    const double rate = std::ranges::find(members_, Role::active, &Member::role)->speed.rate();
    const std::size_t active = count_of(Role::active);
    for (Member& member : members_) {
        if (member.role != Role::if_long) continue;
        const double spare_work = workload_.work(remaining()) / static_cast<double>(active) -
                                  member.worst_slowdown * workload_.work(workload_.probe());
        if (spare_work <= set_up_seconds * rate) {
            member.role = Role::standby;
        } else if (rate > 0) {
            member.role = Role::active;
            if (active == 1 && members_.front().role == Role::active) rate_alone_ = rate;
        }
    }
}

/// A CPU that joins a GPU may take more from it, in cores or in memory bandwidth, than it adds.
void Dispatcher::drop_devices_that_interfere() {
    double rate = 0;
    for (const Member& member : members_) {
        if (member.role != Role::active) continue;
        if (!member.speed.known()) return;
        rate += member.speed.rate();
    }
    if (rate >= 0.97 * rate_alone_) return;
    for (Member& member : members_) {
        if (member.role == Role::active && &member != &members_.front()) member.role = Role::standby;
    }
}

std::size_t Dispatcher::fixed_part(const Member& member) const {
    double unserved = 0;
    for (const Member& other : members_) unserved += other.worked ? 0 : other.fixed_share;
    if (member.worked || member.fixed_share == unserved) return remaining();
    return workload_.rounded(member.fixed_share / unserved * static_cast<double>(remaining()));
}

/// The items with which it would end together with the others; 0 if it should leave the rest to them.
std::size_t Dispatcher::measured_part(const Member& member, double now) const {
    const bool alone = count_of(Role::active) == 1;
    if (alone && count_of(Role::if_long) == 0) return remaining();
    if (!member.speed.known()) {
        // The likeliest model can be trusted with enough to hide its latency.
        const bool trusted = member.speed.warm && member.worst_slowdown == 1;
        return workload_.rounded(static_cast<double>(workload_.probe()) * (trusted ? 16 : 1));
    }

    const double rate = member.speed.rate();
    const auto overhead = static_cast<double>(workload_.overhead);
    const auto items = static_cast<double>(remaining());
    double work = items + overhead;
    double total_rate = rate;
    for (const Member& other : members_) {
        // An idle one that is listed later has had its turn, and declined.
        if (other.role != Role::active || &other == &member || (&other > &member && !other.part)) continue;
        if (!other.speed.known()) {
            total_rate += rate / other.worst_slowdown;
            continue;
        }
        total_rate += other.speed.rate();
        const double done = other.speed.rate() * (now - other.started);
        work += other.part ? std::max(0.0, workload_.work(other.part->count) - done) : overhead;
    }
    // A slow device aims to end early: that costs little, while ending late holds up all.
    const double caution = 0.85 + 0.15 * rate / std::max(rate, members_.front().speed.rate());
    const double share = caution * work * rate / total_rate - overhead;
    const double piece = std::max(piece_seconds * rate, 32 * overhead);
    if (share > 2 * piece)
        return workload_.rounded(std::max(piece, std::min(share / 3, 4 * member.speed.work)));
    if (total_rate == rate || (&member == &members_.front() && share > 0.9 * items)) return remaining();
    // Each device gets a part in every call, which keeps its speed up to date.
    const bool too_small = share < std::max(overhead, static_cast<double>(workload_.granularity));
    return member.worked && too_small ? 0 : workload_.rounded(share);
}

}  // namespace clarion::detail::scheduling
