#pragma once

#include <map>

#include "runtime/group/division.hpp"

namespace clarion::detail::sharing {

/// Chooses the devices for each call of one kind and size of job, by the time of whole calls: only that shows
/// what devices take from one another. Like Division, it touches no device and no clock.
class JobHistory {
public:
    /// `members` are in order of their likely speed.
    explicit JobHistory(std::vector<Member> members) : members_(std::move(members)) {}

    /// The `accepted` members, quickest first, with their roles in the next call.
    std::vector<Member> line_up(const Workload& workload, Team accepted);

    /// Measuring would be a good share of a short call. So once one member has won such a job, this gives it
    /// for most calls: they need no line-up, and nothing is learnt from them.
    std::optional<std::size_t> unmeasured_turn(Team accepted);

    /// The line-up of an unmeasured turn, for when it goes wrong.
    [[nodiscard]] std::vector<Member> line_up_alone(std::size_t member, Team accepted) const;

    /// From a call that completed.
    void learn(const Division& division, double seconds);

private:
    struct Record {
        std::vector<double> paces;  // Seconds an item, of the latest typical calls.
        double seconds = 0;
        std::size_t calls = 0;
        std::size_t last_call = 0;
        double rests_until = 0;  // In seconds_spent_.

        void add(double pace, double call_seconds);
        [[nodiscard]] bool is_enough() const;
        [[nodiscard]] double pace() const;
    };

    struct UnmeasuredTurns {
        std::size_t member = 0;
        Team among = 0;  // Winning with fewer rivals says nothing of a call that accepts more.
        std::size_t left = 0;
        double seconds_each = 0;
    };

    [[nodiscard]] std::vector<Member> ranked(Team accepted) const;
    [[nodiscard]] Team quickest_team(Team usable) const;
    [[nodiscard]] std::vector<Team> candidates(const std::vector<Member>& ranking, const Workload& workload,
                                               Team holder) const;
    [[nodiscard]] double bolder_part(const Speed& speed, const Workload& workload) const;
    [[nodiscard]] bool is_worth_trying(const Member& member, double probe_seconds, double call_seconds) const;
    void start_trial(const std::vector<Team>& teams, Team holder);
    void follow_trial(const Division& division, Team worked, double seconds);

    std::vector<Member> members_;
    std::map<Team, Record> records_;
    Team failed_ = 0;
    Team newcomers_ = 0;     // Who worked in the last call, until some team has a record.
    Team unchallenged_ = 0;  // The latest line-up, if it had won and no trial was due.
    UnmeasuredTurns unmeasured_;
    Team on_trial_ = 0;
    Team holder_ = 0;  // The team that it must beat.
    std::size_t trial_calls_ = 0;
    double pace_to_beat_ = 0;
    double trial_loss_ = 0;
    std::size_t calls_ = 0;
    double seconds_spent_ = 0;
    std::vector<double> last_worked_ = std::vector<double>(members_.size());  // In seconds_spent_, by index.
};

}  // namespace clarion::detail::sharing
