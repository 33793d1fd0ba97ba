#include "report/profile/coverage.hpp"

namespace clarion::report::profile {

Coverage::Coverage(std::vector<Interval> intervals) : pieces_(std::move(intervals)) {
    if (!std::ranges::is_sorted(pieces_, {}, &Interval::start))
        std::ranges::sort(pieces_, {}, &Interval::start);
    join_neighbours();
}

void Coverage::add(const Coverage& other) {
    if (other.pieces_.empty()) return;
    std::vector<Interval> both(pieces_.size() + other.pieces_.size());
    std::ranges::merge(pieces_, other.pieces_, both.begin(), {}, &Interval::start, &Interval::start);
    pieces_ = std::move(both);
    join_neighbours();
}

Nanoseconds Coverage::gaps_in(const Interval& interval) const {
    Nanoseconds gaps = std::max<Nanoseconds>(interval.length(), 0);
    for_each_in(interval, [&](const Interval& piece) { gaps -= piece.length(); });
    return gaps;
}

Nanoseconds Coverage::gaps_in(const Coverage& other, const Interval& within) const {
    Nanoseconds gaps = 0;
    other.for_each_in(within, [&](const Interval& piece) { gaps += gaps_in(piece); });
    return gaps;
}

void Coverage::join_neighbours() {
    std::size_t kept = 0;
    for (const Interval piece : pieces_) {
        if (piece.length() <= 0) continue;
        if (kept > 0 && piece.start <= pieces_[kept - 1].end) {
            pieces_[kept - 1].end = std::max(pieces_[kept - 1].end, piece.end);
        } else {
            pieces_[kept++] = piece;
        }
    }
    pieces_.resize(kept);
}

}  // namespace clarion::report::profile
