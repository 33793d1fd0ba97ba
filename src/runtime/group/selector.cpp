#include "runtime/group/selector.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

namespace clarion::detail::scheduling {

namespace {

/// Short calls are noisy and the first few find a device asleep, so a round has many. Long ones need few.
constexpr std::size_t most_round_calls = 16;
constexpr double most_round_seconds = 1;

/// What each further device must gain, so that noise does not keep one that gains nothing.
constexpr double least_gain = 0.02;

/// A set that lost is tried again after so many times the seconds that it lost, which costs 0.5%.
constexpr double backoff = 200;

/// Any trial may risk a call of this many seconds, however short the job.
constexpr double harmless_seconds = 0.05;

/// A shorter call is mostly latency, so a part's time says little of what the whole job would take.
constexpr double latency_bound_seconds = 0.0004;

}  // namespace

/// Without the worst quarter: a few hiccups are forgiven, a habit of straggling is not.
double Selector::History::mean() const {
    auto sorted = seconds_per_item;
    const auto count = static_cast<std::ptrdiff_t>(std::min(calls, sorted.size()));
    std::sort(sorted.begin(), sorted.begin() + count);
    const std::ptrdiff_t kept = std::max<std::ptrdiff_t>(1, count * 3 / 4);
    return std::accumulate(sorted.begin(), sorted.begin() + kept, 0.0) / static_cast<double>(kept);
}

Selector::Selector(std::vector<Member> members, const Workload& workload) : members_(std::move(members)) {
    // The likeliest device starts, with others of its model unless small parts are costly.
    current_ = only(members_.front().index);
    for (const Member& member : members_) {
        if (member.worst_slowdown == 1 && workload.overhead <= workload.count / 16)
            current_ |= only(member.index);
    }
}

bool Selector::is_settled_on_one() const {
    return current_ == best_ && best_seconds_ > 0 && std::has_single_bit(best_);
}

std::vector<Member> Selector::members_for(DeviceSet set) const {
    std::vector<Member> members = members_;
    for (Member& member : members)
        member.role = has(set, member.index) ? Role::active : best_ == 0 ? Role::if_long : Role::standby;
    return members;
}

void Selector::record(DeviceSet set, const Dispatcher& dispatcher, double seconds) {
    DeviceSet active = 0;
    for (const Member& member : dispatcher.members()) {
        if (member.role == Role::active) active |= only(member.index);
        if (!member.worked) continue;
        std::ranges::find(members_, member.index, &Member::index)->speed = member.speed;
        failed_ = member.role == Role::failed ? failed_ | only(member.index) : failed_ & ~only(member.index);
    }
    if (best_ == 0 || (set & failed_) != 0) {
        std::erase_if(histories_, [this](const auto& entry) { return (entry.first & failed_) != 0; });
        best_ = active;
        start_round(dispatcher.workload());
    } else if (dispatcher.typical()) {
        record(set, dispatcher.workload(), seconds);
    } else if (++round_calls_ >= most_round_calls) {
        start_round(dispatcher.workload());
    }
}

void Selector::record(DeviceSet set, const Workload& workload, double seconds) {
    History& history = histories_[set];
    history.seconds_per_item[history.calls++ % history.seconds_per_item.size()] =
        seconds / static_cast<double>(workload.count);
    seconds_spent_ += seconds;
    if (set != current_) return;  // Another thread's call has ended the round.
    const bool long_enough = static_cast<double>(++round_calls_) * seconds >= most_round_seconds;
    const bool clearly_lost = seconds > 1.1 * best_seconds_ && round_loss(workload) > best_seconds_ + 0.001;
    if (round_calls_ >= most_round_calls || (history.calls >= 2 && (long_enough || clearly_lost)))
        start_round(workload);
}

/// The seconds that this round has cost beyond what the best set was expected to take.
double Selector::round_loss(const Workload& workload) {
    const double call_seconds = histories_[current_].mean() * static_cast<double>(workload.count);
    return (call_seconds - best_seconds_) * static_cast<double>(round_calls_);
}

void Selector::start_round(const Workload& workload) {
    if (current_ != best_)
        histories_[current_].retry_at =
            seconds_spent_ + backoff * std::max(round_loss(workload), best_seconds_);
    std::ranges::stable_sort(members_, {}, [this](const Member& member) {
        return std::pair(has(failed_, member.index), -member.speed.rate());
    });
    double least = std::numeric_limits<double>::infinity();
    for (const auto& [set, history] : histories_) {
        const double score = history.mean() * (1 + least_gain * std::popcount(set));
        if (history.calls == 0 || score >= least) continue;
        least = score;
        best_ = set;
    }
    best_seconds_ = histories_[best_].mean() * static_cast<double>(workload.count);
    round_calls_ = 0;
    current_ = best_;
    if (best_seconds_ == 0) return;
    for (const DeviceSet set : candidates(workload)) {
        if (set == best_ || seconds_spent_ < histories_[set].retry_at) continue;
        histories_[set] = {};
        current_ = set;
        return;
    }
}

/// The two fastest devices, the three fastest and so on; then each alone, unless that is sure to be slow.
std::vector<DeviceSet> Selector::candidates(const Workload& workload) const {
    const double whole = workload.work(workload.count);
    const double probe = workload.work(workload.probe());
    std::vector<DeviceSet> together;
    std::vector<DeviceSet> alone;
    DeviceSet fastest = 0;
    for (const Member& member : members_) {
        if (has(failed_, member.index)) continue;
        // A stencil's probe may be a tenth of the job, and take a CPU far longer than a GPU's whole call. So
        // an unmeasured device waits until the job has had as much time as its probe could cost.
        const bool known = member.speed.known();
        const double rate = known ? member.speed.rate() : whole / (best_seconds_ * member.worst_slowdown);
        if (!known && probe / rate > seconds_spent_ + harmless_seconds) continue;
        fastest |= only(member.index);
        if (!std::has_single_bit(fastest) && probe < whole) together.push_back(fastest);
        if (best_seconds_ < latency_bound_seconds ||
            (whole - probe) / rate < 2 * best_seconds_ + harmless_seconds)
            alone.push_back(only(member.index));
    }
    together.insert(together.end(), alone.begin(), alone.end());
    return together;
}

}  // namespace clarion::detail::scheduling
