#include "ops/idw/search/twins.hpp"

#include "ops/idw/search/neighbourhood.hpp"

#include <bit>

namespace clarion::detail::shepard {
namespace {

std::uint64_t hash_of(const Point& site) {
    std::uint64_t hash = 0;
    for (const double coordinate : site) {
        hash ^= std::bit_cast<std::uint64_t>(coordinate);
        hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

}  // namespace

Twins::Twins(const Job& job, std::span<const Entry> entries) : job_(job) {
    // Open addressing. Spare bits of the hash spare most looks at another sample's site.
    struct Slot {
        std::uint32_t index = alone;
        std::uint32_t tag = 0;
    };
    const auto bits = static_cast<int>(std::bit_width(entries.size() + entries.size() / 2));
    std::vector<Slot> table(std::size_t{1} << bits);
    for (const auto& [site, index] : entries) {
        const std::uint64_t hash = hash_of(site);
        const auto tag = static_cast<std::uint32_t>(hash);
        std::size_t at = hash >> (64 - bits);
        while (table[at].index != alone &&
               (table[at].tag != tag || entries[table[at].index].position != site)) {
            at = (at + 1) & (table.size() - 1);
        }
        if (table[at].index == alone) {
            table[at] = {index, tag};
        } else {
            join(table[at].index, index);
        }
    }
}

void Twins::join(std::uint32_t first, std::uint32_t index) {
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

double Twins::mean(std::size_t index, std::size_t column, std::size_t left_out) const {
    if (empty() || members_[index].group == alone) return job_.value(index, column);
    const std::uint32_t group = members_[index].group;
    const Wide base = job_.value(groups_[group].first, column);
    Wide excess = excesses_[group * job_.columns.size() + column];
    std::uint32_t size = groups_[group].size;
    if (left_out != no_row) {
        const double own = job_.samples.values[left_out * job_.samples.columns + job_.columns[column]];
        if (!std::isnan(own)) {
            excess -= own - base;
            --size;
        }
    }
    return size == 1 ? job_.value(index, column) : static_cast<double>(base + excess / size);
}

}  // namespace clarion::detail::shepard
