#include "tools/profile/lines/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace clarion::tools::profile::lines {

namespace {

constexpr std::uint64_t many_groups = 64;
constexpr std::uint64_t fair_groups = 16;
constexpr std::uint32_t fair_turn_bits = 3;
constexpr std::uint32_t pilot_turn_bits = 1;

std::uint64_t strata_of(std::uint64_t count, std::uint32_t bits) {
    return (count + (std::uint64_t{1} << bits) - 1) >> bits;
}

/// Works out from a coarse log, the pilot, what finer samplings would log.
class Planner {
public:
    explicit Planner(const Log& pilot)
        : pilot_(pilot.sampling), groups_(pilot.inner_groups()), warps_(pilot.warps()) {
        for (const LogRecord& record : pilot.records)
            ++by_thinning_[{record.thinning, record.group >= end_groups}];
    }

    [[nodiscard]] bool pilot_is_whole() const {
        return strata_of(groups_, pilot_.group_bits) == groups_ &&
               strata_of(warps_, pilot_.warp_bits) == warps_ &&
               (by_thinning_.empty() || by_thinning_.rbegin()->first.first == 0);
    }

    /// The finest sampling, from this one on, that is quick to count.
    [[nodiscard]] Sampling plan(Sampling sampling) const {
        sampling.turn_bits = Sampling::most_bits;
        while (records_of(sampling) > budget_for(sampling) && coarsen(sampling)) continue;
        return sampling;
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
            sampling.group_bits += groups > 1 ? 1 : 0;
            return groups > 1;
        }
        return true;
    }

private:
    [[nodiscard]] double records_of(const Sampling& sampling) const {
        const auto growth = [](std::uint64_t count, std::uint32_t bits, std::uint32_t pilots_bits) {
            return static_cast<double>(strata_of(count, bits)) /
                   static_cast<double>(strata_of(count, pilots_bits));
        };
        double records = 0;
        for (const auto& [kind, count] : by_thinning_) {
            const auto [thinning, is_inner] = kind;
            const std::uint32_t more_bits = (sampling.turn_bits - pilot_.turn_bits) * (thinning >> 8U);
            records += std::ldexp(count, static_cast<int>(std::min(thinning & 0xffU, more_bits))) *
                       (is_inner ? growth(groups_, sampling.group_bits, pilot_.group_bits) : 1);
        }
        return records * growth(warps_, sampling.warp_bits, pilot_.warp_bits);
    }

    /// More records add little where there are many groups, and much where there are few.
    [[nodiscard]] double budget_for(const Sampling& sampling) const {
        const std::uint64_t groups = strata_of(groups_, sampling.group_bits);
        return log_capacity / (groups > many_groups ? 16.0 : groups > fair_groups / 2 ? 4.0 : 1.5);
    }

    Sampling pilot_;
    std::uint64_t groups_;  ///< Between the first and the last.
    std::uint64_t warps_;
    std::map<std::pair<std::uint32_t, bool>, double>
        by_thinning_;  ///< And by whether the group is one of those.
};

}  // namespace

Log log_a_sample(std::uint32_t lanes, const std::function<Log(const Sampling&)>& run) {
    Log pilot = run({lanes, Sampling::most_bits, Sampling::most_bits, pilot_turn_bits});
    if (pilot.has_overflowed()) pilot = run({lanes, Sampling::most_bits, Sampling::most_bits, 0});
    const Planner planner(pilot);
    if (pilot.has_overflowed() || planner.pilot_is_whole()) return pilot;
    Sampling sampling = planner.plan({lanes});
    if (Log log = run(sampling); !log.has_overflowed()) return log;

    // Other warps do far more than the pilot's, so the next pilot has as many of them as will fit.
    sampling.turn_bits = pilot.sampling.turn_bits;
    while ((pilot = run(sampling)).has_overflowed()) {
        if (!planner.coarsen(sampling)) return pilot;
        planner.coarsen(sampling);
    }
    Log log = run(Planner(pilot).plan(sampling));
    return log.has_overflowed() ? pilot : log;
}

}  // namespace clarion::tools::profile::lines
