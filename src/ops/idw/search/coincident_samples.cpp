#include "ops/idw/search/coincident_samples.hpp"

#include "ops/idw/repeats.hpp"

namespace clarion::detail::shepard {

CoincidentSamples::CoincidentSamples(const Job& job, std::span<const Entry> entries) : job_(job) {
    for_each_coincident(
        entries.size(), [&](std::size_t index) { return entries[index].position; },
        [&](std::uint32_t first, std::uint32_t index) { join(first, index); });
}

void CoincidentSamples::join(std::uint32_t first, std::uint32_t index) {
    const std::size_t columns = job_.columns.size();
    members_.resize(job_.rows.size());
    if (members_[first].group == alone) {
        members_[first].group = static_cast<std::uint32_t>(groups_.size());
        groups_.push_back({first, 1});
        excesses_.resize(groups_.size() * columns);
    }
    const std::uint32_t group = members_[first].group;
    members_[index] = {group, groups_[group].size++};
    for (std::size_t column = 0; column < columns; ++column) {
        excesses_[group * columns + column] += Wide{job_.value(index, column)} - job_.value(first, column);
    }
}

double CoincidentSamples::mean(std::size_t index, std::size_t column) const {
    if (empty() || members_[index].group == alone) return job_.value(index, column);
    const std::uint32_t group = members_[index].group;
    const Wide base = job_.value(groups_[group].first, column);
    return static_cast<double>(base + excesses_[group * job_.columns.size() + column] / groups_[group].size);
}

}  // namespace clarion::detail::shepard
