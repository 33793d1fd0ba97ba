#include "tools/profile/lines/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace clarion::tools::profile::lines {

namespace {

std::uint64_t strata_of(std::uint64_t count, std::uint32_t bits) {
    return (count + (std::uint64_t{1} << bits) - 1) >> bits;
}

/// Works out from one group's log what other samplings would log.
class Planner {
public:
    explicit Planner(const Log& pilot)
        : pilot_(pilot.sampling), groups_(pilot.head.groups), warps_(pilot.warps()) {
        for (const LogRecord& record : pilot.records) ++by_thinning_[record.thinning];
    }

    [[nodiscard]] bool pilot_is_whole() const {
        return groups_ <= 1 && pilot_.warp_bits == 0 &&
               (by_thinning_.empty() || by_thinning_.rbegin()->first == 0);
    }

    /// Gives up first what costs the least accuracy. False if nothing is left to give up.
    bool coarsen(Sampling& sampling) const {
        const std::uint64_t groups = strata_of(groups_, sampling.group_bits);
        const bool keeps_turns = sampling.turn_bits <= fair_turn_bits;
        if (groups > (keeps_turns ? fair_groups : many_groups)) {
            ++sampling.group_bits;
        } else if (keeps_turns && strata_of(warps_, sampling.warp_bits) > 1) {
            ++sampling.warp_bits;
        } else if (sampling.turn_bits > pilot_.turn_bits) {
            --sampling.turn_bits;
        } else {
            ++sampling.group_bits;
            return groups > 1;
        }
        return true;
    }

    [[nodiscard]] double records_of(const Sampling& sampling) const {
        double of_group = 0;
        for (const auto& [thinning, count] : by_thinning_) {
            const std::uint32_t more_bits = (sampling.turn_bits - pilot_.turn_bits) * (thinning >> 8U);
            of_group += std::ldexp(count, static_cast<int>(std::min(thinning & 0xffU, more_bits)));
        }
        return of_group *
               static_cast<double>(strata_of(groups_, sampling.group_bits) *
                                   strata_of(warps_, sampling.warp_bits)) /
               static_cast<double>(std::max<std::uint64_t>(strata_of(warps_, pilot_.warp_bits), 1));
    }

    /// More groups add little once there are many.
    [[nodiscard]] double budget_for(const Sampling& sampling) const {
        return strata_of(groups_, sampling.group_bits) > many_groups ? log_capacity / 16 : log_capacity / 4;
    }

private:
    static constexpr std::uint64_t many_groups = 64;
    static constexpr std::uint64_t fair_groups = 16;
    static constexpr std::uint32_t fair_turn_bits = 3;

    Sampling pilot_;
    std::uint64_t groups_;
    std::uint64_t warps_;
    std::map<std::uint32_t, double> by_thinning_;
};

}  // namespace

Log log_a_sample(std::uint32_t lanes, const std::function<Log(const Sampling&)>& run) {
    Log pilot = run({.lanes = lanes, .group_bits = Sampling::most_bits, .turn_bits = 1});
    if (pilot.has_overflowed()) pilot = run({lanes, Sampling::most_bits, Sampling::most_bits, 0});
    const Planner planner(pilot);
    if (pilot.has_overflowed() || planner.pilot_is_whole()) return pilot;

    // Other groups may do far more than the pilot's.
    double surprise = 1;
    for (Sampling sampling{lanes};;) {
        while (surprise * planner.records_of(sampling) > planner.budget_for(sampling)) {
            if (!planner.coarsen(sampling)) return pilot;
        }
        Log log = run(sampling);
        if (!log.has_overflowed()) return log;
        surprise = log.head.records / planner.records_of(sampling);
    }
}

}  // namespace clarion::tools::profile::lines
