#include "report/profile/advice/adviser.hpp"

#include <numeric>

#include "report/phrases.hpp"

namespace clarion::report::profile {

Interval Tally::fresh_part(const Interval& interval) {
    const Interval fresh{std::max(interval.start, counted_until), interval.end};
    counted_until = std::max(counted_until, interval.end);
    return fresh;
}

std::string Tally::count_of(std::string_view one, std::string_view many) const {
    return counted(count, one, many);
}

// Builds and set-up count for little, or one cold build would silence all advice.
Nanoseconds least_saving(const decltype(Profile::time)& time) {
    Nanoseconds work = 0;
    for (const Category category : {Category::kernels, Category::transfers, Category::waits})
        work += time[static_cast<std::size_t>(category)];
    return std::max<Nanoseconds>({1'000'000, work / 25, std::reduce(time.begin(), time.end()) / 200});
}

void Adviser::give(std::string_view kind, const Tallies& tallies,
                   const std::function<Wording(const Tally&, const HostLine&)>& word) {
    const Nanoseconds least = least_saving(breakdown.totals());
    const auto add = [&](const Tally& tally, std::vector<Index> places) {
        const HostLine& line = recording.profile.host_lines[places.front()];
        if (tally.partner != none && std::ranges::count(places, tally.partner) == 0)
            places.push_back(tally.partner);
        auto [message, mend] = word(tally, line);
        given.push_back({std::string(kind), std::min(tally.saving, recording.length), std::move(message),
                         std::move(mend), std::move(places), line.kernel});
    };
    // Lines are put together only where one message fits them all.
    std::map<std::string, std::vector<Index>> lesser;
    for (const auto& [line, tally] : tallies) {
        if (tally.saving >= least) {
            add(tally, {line});
        } else if (tally.saving > 0) {
            lesser[recording.profile.host_lines[line].command].push_back(line);
        }
    }
    for (auto& [command, lines] : lesser) {
        std::ranges::sort(lines, std::greater(), [&](Index line) { return tallies.at(line).saving; });
        Tally all = tallies.at(lines.front());
        for (const Index line : std::span(lines).subspan(1)) {
            const Tally& tally = tallies.at(line);
            all.count += tally.count;
            all.bytes += tally.bytes;
            all.time += tally.time;
            all.saving += tally.saving;
        }
        if (all.saving >= least) add(all, lines);
    }
}

}  // namespace clarion::report::profile
