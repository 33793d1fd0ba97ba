#include "ops/idw/merged_samples.hpp"

#include "ops/idw/repeats.hpp"
#include "ops/idw/search/measure.hpp"

namespace clarion::detail::shepard {

MergedSamples::MergedSamples(const Job& job) : row_for_(job.targets.size()) {
    // The job's own rows go first, so that each place is named by a row that has values.
    std::vector<std::size_t> order(job.rows.begin(), job.rows.end());
    for (std::size_t row = 0, next = 0; row < row_for_.size(); ++row) {
        row_for_[row] = static_cast<std::uint32_t>(row);
        if (next < job.rows.size() && job.rows[next] == row) {
            ++next;
        } else {
            order.push_back(row);
        }
    }

    const Measure measure(job.options);
    const std::vector<ValueScale> scales = job.value_scales();
    const auto add = [&](Totals& totals, std::size_t index) {
        most_at_one_place_ = std::max(most_at_one_place_, ++totals.count);
        for (std::size_t column = 0; column < scales.size(); ++column)
            totals.values[column] += scales[column].to_unit(job.value(index, column));
    };
    const auto site_of = [&](std::size_t index) { return measure.site(job.targets[order[index]]); };
    for_each_coincident(order.size(), site_of, [&](std::size_t first, std::size_t index) {
        if (first >= job.rows.size()) return;
        row_for_[order[index]] = static_cast<std::uint32_t>(order[first]);
        if (index >= job.rows.size()) return;
        Totals& totals = totals_[order[first]];
        if (totals.count == 0) add(totals, first);
        add(totals, index);
    });
    std::ranges::copy_if(job.rows, std::back_inserter(rows_),
                         [&](std::size_t row) { return row_for_[row] == row; });
}

const MergedSamples::Totals* MergedSamples::totals(std::size_t row) const {
    const auto found = totals_.find(row);
    return found == totals_.end() ? nullptr : &found->second;
}

}  // namespace clarion::detail::shepard
