#include "replay/search/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "replay/search/surrogate.hpp"

namespace clarion::replay {

namespace {

constexpr std::size_t random_trials = 8;

// These keep a choice to some milliseconds, however large the space or long the search.
constexpr std::size_t most_samples = 200;
constexpr std::size_t leading_trials = 3;
constexpr std::size_t random_proposals = 250;
constexpr std::size_t groups_of_a_random_variant = 4;

double rank_of(const Trial* trial) {
    return trial->outcome == Trial::Outcome::right ? trial->time.count() : HUGE_VAL;
}

/// The quickest first. Of too many, half are the quickest and half the latest.
std::vector<const Trial*> samples_among(std::span<const Trial> trials) {
    std::vector<const Trial*> samples(trials.size());
    std::ranges::transform(trials, samples.begin(), [](const Trial& trial) { return &trial; });
    if (samples.size() > most_samples) {
        constexpr std::ptrdiff_t half = most_samples / 2;
        std::ranges::nth_element(samples.begin(), samples.begin() + half, samples.end() - half, {}, rank_of);
        samples.erase(samples.begin() + half, samples.end() - half);
    }
    std::ranges::stable_sort(samples, {}, rank_of);
    return samples;
}

Position position_of(const Variants& variants, const Candidate& candidate) {
    constexpr double doublings = 6;  // Count as much as the whole of a macro's values.
    Position position = variants.position(candidate.variant);
    for (const std::int64_t length : candidate.group)
        position.push_back(length == 0 ? 0 : std::log2(static_cast<double>(length)) / doublings);
    return position;
}

/// Gathers untried candidates for the model to choose from.
class Proposals {
public:
    Proposals(const GroupsOf& groups_of, std::span<const Trial> trials, std::uint32_t seed)
        : groups_of_(groups_of), random_(std::uint64_t{seed} << 32U | trials.size()) {
        for (const Trial& trial : trials) {
            tried_.insert(trial.candidate);
            if (trial.outcome == Trial::Outcome::unbuildable) seen_.insert(trial.candidate.variant);
        }
    }

    void add(std::size_t variant, std::size_t most = SIZE_MAX) {
        if (!seen_.insert(variant).second) return;
        std::vector<Group> groups = groups_of_(variant);
        groups.emplace_back();
        std::erase_if(groups, [&](const Group& group) { return tried_.contains({variant, group}); });
        for (; most > 0 && !groups.empty(); --most) {
            std::swap(groups[random_() % groups.size()], groups.back());
            candidates.push_back({variant, groups.back()});
            groups.pop_back();
        }
    }

    /// Adds about `count`, or else some of every variant that has any left.
    void add_random(std::size_t variants, std::size_t count) {
        const std::size_t wanted = candidates.size() + count;
        std::size_t stride = 1 + random_() % variants;
        while (std::gcd(stride, variants) != 1) ++stride;
        const std::size_t first = random_() % variants;
        for (std::size_t i = 0; i < variants && candidates.size() < wanted; ++i)
            add((first + i * stride) % variants, groups_of_a_random_variant);
    }

    std::vector<Candidate> candidates;

private:
    const GroupsOf& groups_of_;
    std::mt19937_64 random_;
    std::set<Candidate> tried_;
    std::set<std::size_t> seen_;  // Variants that have nothing more to give.
};

}  // namespace

std::optional<Candidate> next_in_order(const Variants& variants, const GroupsOf& groups_of,
                                       std::span<const Trial> trials) {
    if (trials.empty()) return Candidate{};
    const auto& [variant, group] = trials.back().candidate;
    if (trials.back().outcome != Trial::Outcome::unbuildable) {
        const std::vector<Group> groups = groups_of(variant);
        if (const auto next = std::ranges::upper_bound(groups, group); next != groups.end())
            return Candidate{variant, *next};
    }
    return variant + 1 < variants.size() ? std::optional(Candidate{variant + 1}) : std::nullopt;
}

std::optional<Candidate> most_promising(const Variants& variants, const GroupsOf& groups_of,
                                        std::span<const Trial> trials, std::uint32_t seed) {
    if (trials.empty()) return Candidate{};
    Proposals proposals(groups_of, trials, seed);
    const std::vector<const Trial*> known = samples_among(trials);
    const bool has_model = trials.size() >= random_trials;
    for (std::size_t leader = 0; has_model && leader < leading_trials; ++leader) {
        const std::size_t variant = known[leader]->candidate.variant;
        proposals.add(variant);
        for (const std::size_t neighbour : variants.neighbours(variant)) proposals.add(neighbour);
    }
    proposals.add_random(variants.size(), has_model ? random_proposals : 1);
    if (proposals.candidates.empty()) return std::nullopt;
    if (!has_model) return proposals.candidates.front();

    std::vector<Surrogate::Sample> samples(known.size());
    std::ranges::transform(known, samples.begin(), [&](const Trial* trial) {
        const bool was_right = trial->outcome == Trial::Outcome::right;
        return Surrogate::Sample{position_of(variants, trial->candidate),
                                 was_right ? std::optional(trial->time.count()) : std::nullopt};
    });
    const Surrogate model(std::move(samples));
    std::vector<double> promises(proposals.candidates.size());
    std::ranges::transform(proposals.candidates, promises.begin(),
                           [&](const Candidate& one) { return model.promise(position_of(variants, one)); });
    return proposals.candidates[std::ranges::max_element(promises) - promises.begin()];
}

}  // namespace clarion::replay
