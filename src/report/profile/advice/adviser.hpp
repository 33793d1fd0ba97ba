#pragma once

// What the kinds of advice share.

#include <functional>
#include <map>

#include "report/profile/breakdown.hpp"

namespace clarion::report::profile {

/// What one host line wastes in one way.
struct Tally {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    Nanoseconds time = 0;  ///< Whatever the message speaks of.
    Nanoseconds saving = 0;
    Index example = none;  ///< An index that the message needs.
    Index partner = none;  ///< The host line of the waste's other half.
    Nanoseconds counted_until = 0;

    /// The part of the interval that lies behind all that it was given before.
    Interval fresh_part(const Interval& interval);

    /// "40 uploads"
    [[nodiscard]] std::string count_of(std::string_view one, std::string_view many) const;
};

using Tallies = std::map<Index, Tally>;  ///< By host line.

/// For a copy on the host, or over a modest bus.
constexpr Nanoseconds time_to_copy(std::uint64_t bytes) {
    return static_cast<Nanoseconds>(bytes / 8);
}

struct Wording {
    std::string message;
    std::string mend;
};

class Adviser {
public:
    Adviser(const Recording& recorded, const Breakdown& broken_down)
        : recording(recorded), breakdown(broken_down) {}

    /// Gives advice for each line where it is worth the while, and once more for the others together.
    void give(std::string_view kind, const Tallies& tallies,
              const std::function<Wording(const Tally&, const HostLine&)>& word);

    const Recording& recording;
    const Breakdown& breakdown;
    std::vector<Advice> given;
};

/// The least saving that is worth advice.
Nanoseconds least_saving(const decltype(Profile::time)& time);

/// repeated-transfer, round-trip, unused-transfer, small-transfers and pageable-transfer
void advise_on_transfers(Adviser& adviser);

/// repeated-build and repeated-allocation
void advise_on_objects(Adviser& adviser);

/// needless-wait and idle-device
void advise_on_waits(Adviser& adviser);

/// group-size
void advise_on_groups(Adviser& adviser);

}  // namespace clarion::report::profile
