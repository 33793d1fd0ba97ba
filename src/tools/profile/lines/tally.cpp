#include "tools/profile/lines/tally.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "tools/profile/lines/sites.hpp"
#include "tools/profile/lines/warp_model.hpp"

namespace clarion::tools::profile::lines {

namespace {

using channel::lines::Action;
using channel::lines::Counts;

/// Calls `visit` with each run of neighbours that have the same key.
template <class Element, class Key, class Visit>
void for_runs(std::span<Element> all, Key key, Visit visit) {
    for (auto first = all.begin(); first != all.end();) {
        const auto last =
            std::find_if(first, all.end(), [&](const Element& next) { return key(next) != key(*first); });
        visit(std::span(first, last));
        first = last;
    }
}

double stratum_size(std::uint64_t stratum, std::uint64_t count, std::uint32_t bits) {
    return static_cast<double>(std::min(std::uint64_t{1} << bits, count - (stratum << bits)));
}

struct SiteTally {
    const channel::SourceLine* line = nullptr;
    SiteFacts facts;
    Counts block;  ///< Its `actual` and `ideal` are requests.

    struct InSpace {
        Counts counts;
        std::map<std::int64_t, double> excess_by_stride;

        /// Unless most of the excess has none, or no one stands out.
        [[nodiscard]] std::int64_t stride() const {
            const auto top = std::ranges::max_element(excess_by_stride, {}, [](const auto& entry) {
                return entry.first == 0 ? entry.second / 2 : entry.second * 2;
            });
            return top != excess_by_stride.end() && top->second >= counts.excess() / 8 ? top->first : 0;
        }
    };
    std::map<Space, InSpace> accesses;

    /// How many times more requests a block took than it needed.
    [[nodiscard]] double spread() const { return block.ideal > 0 ? block.actual / block.ideal : 1; }
};

class Counter {
public:
    Counter(const Log& log, const rewrite::Recipe& recipe,
            std::span<const intercept::KernelArgument> arguments)
        : log_(log), arguments_(arguments) {
        for (const rewrite::Unit& unit : recipe.units) {
            const auto first = static_cast<std::uint32_t>(sites_.size());
            for (const rewrite::Site& site : unit.sites) {
                SiteTally& tally = sites_.emplace_back(SiteTally{&site.line});
                if (!site.details.empty()) tally.facts = SiteFacts::from(site.details);
                for (std::uint32_t& parent : tally.facts.parents) parent += first;
            }
        }
    }

    void count_group(std::span<const LogRecord> records) {
        objects_.clear();
        for (const LogRecord& record : records) {
            if (record.site >= sites_.size()) throw instrumented::Uncheckable("it writes out of bounds");
            if (sites_[record.site].facts.is_object() && record.path == 0) add_object(record);
        }
        const double groups =
            records[0].group < end_groups
                ? 1
                : stratum_size(records[0].group - end_groups, log_.inner_groups(), log_.sampling.group_bits);
        const auto visit_of = [](const LogRecord& record) { return std::pair(record.site, record.path); };
        for_runs(records, visit_of, [&](std::span<const LogRecord> visit) {
            SiteTally& site = sites_[visit[0].site];
            if (!site.facts.is_object())
                count_visit(site, visit, std::ldexp(groups, visit[0].thinning & 0xff));
        });
    }

    [[nodiscard]] Tally result() const {
        Tally tally;
        std::map<const SiteTally*, Counts> diverged;
        for (const SiteTally& site : sites_) {
            for (const auto& [space, in_space] : site.accesses) add_entries(tally, site, space, in_space);
            const double instructions = site.block.requests * site.facts.amount;
            tally.instructions += instructions;
            if (site.block.excess() > 0) diverged[&to_blame_for(site)].add(site.block, site.facts.amount);
        }
        for (const auto& [site, counts] : diverged) {
            const Action action = site->facts.kind == SiteKind::loop ? Action::loop : Action::branch;
            tally.entries.push_back({*site->line, {.counts = counts, .action = action}});
        }
        return tally;
    }

private:
    struct Object {
        std::uint64_t address;
        std::uint64_t size;
        Space space;
    };

    struct Lane {
        std::uint32_t
            repeat;  ///< A path does not tell apart the turns that `goto` makes, or those of a copy.
        Space space;
        std::uint32_t rank;
        std::uint64_t address;

        auto operator<=>(const Lane&) const = default;
    };

    void add_object(const LogRecord& record) {
        const SiteFacts& facts = sites_[record.site].facts;
        Object& object = objects_.emplace_back(Object{record.address, facts.amount, facts.space});
        if (facts.kind != SiteKind::argument || facts.amount >= arguments_.size()) return;
        const instrumented::Region region(arguments_[facts.amount]);
        object.address -= region.pointer_offset;
        object.size = region.size;
    }

    /// It stays generic for private memory.
    [[nodiscard]] Space space_at(std::uint64_t address) const {
        const auto holder = std::ranges::find_if(objects_, [&](const Object& object) {
            return object.space != Space::constant && address - object.address < object.size;
        });
        return holder != objects_.end() ? holder->space : Space::generic;
    }

    /// The records of one group at one site and path, by rank.
    void count_visit(SiteTally& site, std::span<const LogRecord> records, double weight) {
        lanes_.clear();
        std::uint32_t repeat = 0;
        for (const LogRecord& record : records) {
            repeat = &record != records.data() && (&record)[-1].rank == record.rank ? repeat + 1 : 0;
            const Space space =
                site.facts.space == Space::generic ? space_at(record.address) : site.facts.space;
            if (space != Space::generic) lanes_.push_back({repeat, space, record.rank, record.address});
        }
        if (!std::ranges::is_sorted(lanes_)) std::ranges::sort(lanes_);

        const Sampling& sampling = log_.sampling;
        const std::uint32_t warp_bits = site.facts.is_for_group ? 0 : sampling.warp_bits;
        const auto warp_of = [&](const Lane& lane) {
            return std::pair(lane.space, lane.rank / sampling.lanes);
        };
        for_runs(
            std::span(lanes_), [](const Lane& lane) { return lane.repeat; },
            [&](std::span<Lane> together) {
                Counts group;
                for_runs(together, warp_of, [&](std::span<const Lane> request) {
                    const double warps =
                        stratum_size(warp_of(request[0]).second >> warp_bits, log_.warps(), warp_bits);
                    group.add({1, static_cast<double>(request.size()), 1}, warps);
                    if (site.facts.is_access()) count_request(site, request, weight * warps);
                });
                // At best, the group's active work-items would fill whole warps.
                group.ideal = std::ceil(group.lanes / sampling.lanes);
                if (!site.facts.is_access()) site.block.add(group, weight);
            });
    }

    void count_request(SiteTally& site, std::span<const Lane> request, double weight) {
        addresses_.clear();
        for (const Lane& lane : request) addresses_.push_back(lane.address);
        // Where each row of a narrow group reads one address, it is the rows that are apart, and not the
        // neighbours.
        const bool spans_rows = log_.head.group_width > 1 && log_.head.group_width < log_.sampling.lanes;
        const std::int64_t stride =
            spans_rows && are_mostly_shared(addresses_) ? site.facts.amount : stride_of(addresses_);
        const Space space = request[0].space;
        const auto [actual, ideal] =
            (space == Space::local ? count_passes : count_sectors)(addresses_, site.facts.amount);
        SiteTally::InSpace& tally = site.accesses[space];
        tally.counts.add(
            {1, static_cast<double>(request.size()), static_cast<double>(actual), static_cast<double>(ideal)},
            weight);
        if (actual > ideal) tally.excess_by_stride[stride] += weight * static_cast<double>(actual - ideal);
    }

    /// The outermost block around it whose lanes are already about as thinly spread.
    [[nodiscard]] const SiteTally& to_blame_for(const SiteTally& block) const {
        const SiteTally* blamed = &block;
        // OpenCL C has no recursion, but a driver may not insist.
        for (std::size_t steps = 0; steps < sites_.size() && !blamed->facts.parents.empty(); ++steps) {
            const SiteTally& parent = sites_[std::ranges::max(
                blamed->facts.parents, {}, [&](std::uint32_t site) { return sites_[site].spread(); })];
            if (parent.spread() - 1 < (block.spread() - 1) / 2) break;
            blamed = &parent;
        }
        return *blamed;
    }

    static void add_entries(Tally& tally, const SiteTally& site, Space space,
                            const SiteTally::InSpace& in_space) {
        const auto add = [&](Action action) {
            tally.entries.push_back({*site.line,
                                     {.counts = in_space.counts,
                                      .stride = in_space.stride(),
                                      .size = site.facts.amount,
                                      .space = space,
                                      .action = action}});
        };
        const SiteKind kind = site.facts.kind;
        if (kind == SiteKind::load || kind == SiteKind::update) add(Action::load);
        if (kind == SiteKind::store || kind == SiteKind::update) add(Action::store);
        if (kind == SiteKind::atomic) add(Action::atomic);
    }

    const Log& log_;
    std::span<const intercept::KernelArgument> arguments_;
    std::vector<SiteTally> sites_;
    std::vector<Object> objects_;  ///< Of the group in hand.
    std::vector<Lane> lanes_;
    std::vector<std::uint64_t> addresses_;
};

}  // namespace

Tally tally(Log log, const rewrite::Recipe& recipe, std::span<const intercept::KernelArgument> arguments) {
    // A work-item's records stay in the order that it made them.
    std::ranges::stable_sort(log.records, [](const LogRecord& one, const LogRecord& other) {
        if (one.group != other.group) return one.group < other.group;
        if (one.site != other.site) return one.site < other.site;
        return one.path != other.path ? one.path < other.path : one.rank < other.rank;
    });
    Counter counter(log, recipe, arguments);
    for_runs(
        std::span(log.records), [](const LogRecord& record) { return record.group; },
        [&](std::span<const LogRecord> records) { counter.count_group(records); });
    return counter.result();
}

}  // namespace clarion::tools::profile::lines
