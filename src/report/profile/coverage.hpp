#pragma once

#include <algorithm>
#include <vector>

#include "report/profile/profile.hpp"

namespace clarion::report::profile {

/// A set of instants.
class Coverage {
public:
    Coverage() = default;

    /// They may overlap, and come in any order.
    explicit Coverage(std::vector<Interval> intervals);

    void add(const Coverage& other);

    [[nodiscard]] const std::vector<Interval>& pieces() const { return pieces_; }

    /// Calls `visit` with each piece that meets the interval, cut to it.
    template <class Visit>
    void for_each_in(const Interval& interval, Visit visit) const {
        if (interval.length() <= 0) return;
        for (auto piece = std::ranges::upper_bound(pieces_, interval.start, {}, &Interval::end);
             piece != pieces_.end() && piece->start < interval.end; ++piece)
            visit(Interval{std::max(piece->start, interval.start), std::min(piece->end, interval.end)});
    }

    /// How much of the interval is not in the set.
    [[nodiscard]] Nanoseconds gaps_in(const Interval& interval) const;

    /// How much of `within` is in the other set, and not in this one.
    [[nodiscard]] Nanoseconds gaps_in(const Coverage& other, const Interval& within) const;

private:
    void join_neighbours();

    std::vector<Interval> pieces_;  ///< In order, with gaps between.
};

}  // namespace clarion::report::profile
