#pragma once

#include "ops/idw/job.hpp"
#include "ops/idw/kd_tree.hpp"
#include "ops/idw/search/measure.hpp"

#include <cstdint>
#include <vector>

namespace clarion::detail::shepard {

/// The samples of a job that share their site with others, summed once so that a hit costs the same however
/// many they are.
class CoincidentSamples {
public:
    /// `entries` are all the job's samples in order, with their sites for positions.
    CoincidentSamples(const Job& job, std::span<const Entry> entries);

    [[nodiscard]] bool empty() const { return groups_.empty(); }

    /// How many earlier samples have this one's site.
    [[nodiscard]] std::size_t rank(std::size_t index) const { return empty() ? 0 : members_[index].rank; }

    /// How many samples have this one's site.
    [[nodiscard]] std::size_t count(std::size_t index) const {
        return empty() || members_[index].group == alone ? 1 : groups_[members_[index].group].size;
    }

    /// The mean of the samples at this one's site.
    [[nodiscard]] double mean(std::size_t index, std::size_t column) const;

private:
    static constexpr std::uint32_t alone = std::numeric_limits<std::uint32_t>::max();

    struct Member {
        std::uint32_t group = alone;
        std::uint32_t rank = 0;
    };

    struct Group {
        std::uint32_t first;
        std::uint32_t size;
    };

    void join(std::uint32_t first, std::uint32_t index);

    const Job& job_;
    std::vector<Member> members_;
    std::vector<Group> groups_;
    std::vector<Wide> excesses_;  ///< For each group and column, the sum of differences from its first value.
};

}  // namespace clarion::detail::shepard
