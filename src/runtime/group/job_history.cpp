#include "runtime/group/job_history.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace clarion::detail::sharing {

namespace {

constexpr std::size_t remembered_calls = 8;
constexpr std::size_t longest_trial = 40;

/// What each further device must gain, so that noise does not keep one that gains nothing.
constexpr double least_gain = 0.02;

/// Time that a trial lost is made up so many times over before that team is tried again.
constexpr double rest_per_loss = 200;

/// A probe that may cost this many seconds needs no justifying.
constexpr double trifle = 0.05;

/// Between two measured calls, if each takes as long as the last measured one.
constexpr double most_unmeasured_calls = 15;
constexpr double most_unmeasured_seconds = 0.005;

}  // namespace

void JobHistory::Record::add(double pace, double call_seconds) {
    if (paces.size() == remembered_calls) paces.erase(paces.begin());
    paces.push_back(pace);
    seconds += call_seconds;
    ++calls;
}

bool JobHistory::Record::is_enough() const {
    // Short calls are noisy, and the first few find a device asleep.
    return seconds >= 0.5 || (calls >= 3 && seconds >= 0.005) || calls >= 2 * remembered_calls;
}

/// The mean without the worst: one hiccup is forgiven, a habit of straggling is not.
double JobHistory::Record::pace() const {
    const double sum = std::accumulate(paces.begin(), paces.end(), 0.0);
    return paces.size() == 1 ? sum : (sum - std::ranges::max(paces)) / static_cast<double>(paces.size() - 1);
}

std::vector<Member> JobHistory::line_up(const Workload& workload, Team accepted) {
    std::vector<Member> ranking = ranked(accepted);
    const Team usable = (accepted & ~failed_) != 0 ? accepted & ~failed_ : accepted;
    if ((on_trial_ & ~usable) != 0) on_trial_ = 0;

    Team team = on_trial_ != 0 ? on_trial_ : quickest_team(usable);
    unchallenged_ = 0;
    if (on_trial_ == 0 && team != 0 && records_[team].is_enough()) {
        start_trial(candidates(ranking, workload, team), team);
        if (on_trial_ != 0) {
            team = on_trial_;
            ranking = ranked(accepted);
        } else {
            unchallenged_ = team;
        }
    }
    if (team == 0) team = newcomers_ & usable;

    // With nothing known, the likeliest starts, and its twins too unless small parts are costly.
    const bool first_call = team == 0;
    const bool twins_start = ranking.front().feared_slowdown == 1 && workload.overhead <= workload.count / 16;
    if (first_call) team = only(ranking.front().index);
    for (Member& member : ranking) {
        if (has(team, member.index)) {
            member.role = Role::working;
            if (has(on_trial_ & ~holder_, member.index))
                member.least_items = bolder_part(member.speed, workload);
        } else if (first_call && has(usable, member.index)) {
            member.role = twins_start && member.feared_slowdown == 1 ? Role::working : Role::invited;
        }
    }
    return ranking;
}

std::optional<std::size_t> JobHistory::unmeasured_turn(Team accepted) {
    if (unmeasured_.left == 0 || accepted != unmeasured_.among) return std::nullopt;
    --unmeasured_.left;
    ++calls_;
    last_worked_[unmeasured_.member] = seconds_spent_ += unmeasured_.seconds_each;
    return unmeasured_.member;
}

std::vector<Member> JobHistory::line_up_alone(std::size_t member, Team accepted) const {
    std::vector<Member> ranking = ranked(accepted);
    std::ranges::find(ranking, member, &Member::index)->role = Role::working;
    return ranking;
}

void JobHistory::learn(const Division& division, double seconds) {
    Team accepted = 0;
    Team worked = 0;
    newcomers_ = 0;
    for (const Division::Seat& seat : division.seats()) {
        accepted |= only(seat.index);
        if (!seat.worked) continue;
        std::ranges::find(members_, seat.index, &Member::index)->speed = seat.speed;
        worked |= only(seat.index);
        last_worked_[seat.index] = seconds_spent_;
        failed_ = seat.role == Role::failed ? failed_ | only(seat.index) : failed_ & ~only(seat.index);
        if (seat.role == Role::working) newcomers_ |= only(seat.index);
    }
    ++calls_;
    if (division.typical()) {
        seconds_spent_ += seconds;
        records_[worked].add(seconds / static_cast<double>(division.workload().count), seconds);
        if (worked != division.planned()) records_[division.planned()].paces.clear();
        records_[worked].last_call = records_[division.planned()].last_call = calls_;
    }
    unmeasured_ = {};
    if (division.typical() && worked == unchallenged_ && std::has_single_bit(worked)) {
        const double turns = std::min(most_unmeasured_calls, most_unmeasured_seconds / seconds);
        unmeasured_ = {static_cast<std::size_t>(std::countr_zero(worked)), accepted,
                       static_cast<std::size_t>(turns), seconds};
    }
    if (division.planned() == on_trial_) follow_trial(division, worked, seconds);
}

std::vector<Member> JobHistory::ranked(Team accepted) const {
    const auto rank = [&](const Member& member) {
        const bool known = member.speed.known();
        return std::tuple(has(failed_, member.index), !known, known ? member.speed.pace() : 0);
    };
    std::vector<Member> ranking;
    ranking.reserve(members_.size());
    for (const Member& member : members_) {
        if (has(accepted, member.index))
            ranking.insert(std::ranges::upper_bound(ranking, rank(member), {}, rank), member);
    }
    return ranking;
}

Team JobHistory::quickest_team(Team usable) const {
    Team quickest = 0;
    double least = std::numeric_limits<double>::infinity();
    for (const auto& [team, record] : records_) {
        if (record.paces.empty() || (team & ~usable) != 0) continue;
        const double pace = record.pace() * (1 + least_gain * std::popcount(team));
        if (pace >= least) continue;
        least = pace;
        quickest = team;
    }
    return quickest;
}

/// The quickest device, the two quickest and so on; and alone, each that company may have held back.
std::vector<Team> JobHistory::candidates(const std::vector<Member>& ranking, const Workload& workload,
                                         Team holder) const {
    const Member& best = ranking.front();
    if (!best.speed.known()) return {};
    const double probe_seconds = best.speed.pace() * workload.work(workload.probe());
    const double call_seconds = records_.at(holder).pace() * static_cast<double>(workload.count);
    std::vector<Team> teams;
    Team team = 0;
    for (const Member& member : ranking) {
        const Speed& speed = member.speed;
        if (!has(holder, member.index) && !is_worth_trying(member, probe_seconds, call_seconds)) continue;
        team |= only(member.index);
        teams.push_back(team);
        if (&member == &best || !speed.known()) continue;
        const double slowdown = speed.pace() / best.speed.pace();
        const bool alike = member.feared_slowdown == 1 && best.feared_slowdown == 1 && slowdown < 1.15;
        if (slowdown < 2 && !alike) teams.push_back(only(member.index));
    }
    return teams;
}

/// `probe_seconds` are those of the quickest device.
bool JobHistory::is_worth_trying(const Member& member, double probe_seconds, double call_seconds) const {
    if (has(failed_, member.index)) return false;
    if (member.speed.known()) {
        const double sure_loss = member.speed.quickest - call_seconds;
        return seconds_spent_ - last_worked_[member.index] >= rest_per_loss * sure_loss;
    }
    return member.speed.warm ||
           (calls_ >= 2 && member.feared_slowdown * probe_seconds <= seconds_spent_ + trifle);
}

/// Where a part's time is all latency, the device may be far quicker than its pace says.
double JobHistory::bolder_part(const Speed& speed, const Workload& workload) const {
    const bool latency_bound = speed.known() && speed.seconds < 1.5 * speed.quickest;
    const bool in_time = speed.seconds < pace_to_beat_ * static_cast<double>(workload.count);
    if (!latency_bound || !in_time || speed.work >= workload.work(workload.count)) return 0;
    return 3 * speed.work - static_cast<double>(workload.overhead);
}

void JobHistory::start_trial(const std::vector<Team>& teams, Team holder) {
    const std::size_t least_rest = std::clamp<std::size_t>(calls_ / 2, 16, 256);
    std::size_t oldest = calls_ + 1;
    for (const Team team : teams) {
        const Record& record = records_[team];
        const bool rested = record.last_call == 0 ||
                            (calls_ >= record.last_call + least_rest && seconds_spent_ >= record.rests_until);
        if (team == holder || !rested || record.last_call >= oldest) continue;
        oldest = record.last_call;
        on_trial_ = team;
    }
    if (on_trial_ == 0) return;
    trial_calls_ = 0;
    trial_loss_ = 0;
    holder_ = holder;
    pace_to_beat_ = records_[holder].pace();
    records_[on_trial_] = {.paces = {}, .last_call = calls_};
    if (oldest == 0 || std::has_single_bit(on_trial_)) return;
    // Whatever kept these out may have passed.
    for (Member& member : members_) {
        if (has(on_trial_ & ~holder, member.index)) member.speed = {.warm = member.speed.warm};
    }
}

void JobHistory::follow_trial(const Division& division, Team worked, double seconds) {
    const double to_beat = pace_to_beat_ * static_cast<double>(division.workload().count);
    const bool built = std::ranges::any_of(
        division.seats(), [](const Division::Seat& seat) { return seat.worked && !seat.measured; });
    if (!built) trial_loss_ += std::max(0.0, seconds - to_beat);
    const bool decided = division.typical() && (worked != on_trial_ || records_[on_trial_].is_enough() ||
                                                seconds > 2 * to_beat + 0.001);
    if (!decided && ++trial_calls_ < longest_trial) return;
    records_[std::exchange(on_trial_, 0)].rests_until = seconds_spent_ + rest_per_loss * trial_loss_;
}

}  // namespace clarion::detail::sharing
