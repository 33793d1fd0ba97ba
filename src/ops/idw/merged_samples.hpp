#pragma once

#include "ops/idw/job.hpp"

#include <cstdint>
#include <unordered_map>

namespace clarion::detail::shepard {

/// The samples of a leave-one-out job, with those at one place merged into the first of them. A sum over all
/// samples then leaves out a whole place by skipping one term.
class MergedSamples {
public:
    /// What the samples at one place add up to.
    struct Totals {
        std::size_t count = 0;
        std::array<long double, max_job_columns> values{};  ///< Each through its ValueScale.
    };

    explicit MergedSamples(const Job& job);

    /// The job's, made once.
    static const MergedSamples& of(const Job& job) { return job.preparations.get<MergedSamples>({}, job); }

    /// One of the job's rows for each place, rising.
    [[nodiscard]] std::span<const std::size_t> rows() const { return rows_; }

    /// The one of rows() at the place of any row of the samples; that row itself if the job has none there.
    [[nodiscard]] std::size_t row_for(std::size_t row) const { return row_for_[row]; }

    /// Null for one of rows() that is alone at its place.
    [[nodiscard]] const Totals* totals(std::size_t row) const;

    [[nodiscard]] std::size_t most_at_one_place() const { return most_at_one_place_; }

private:
    std::vector<std::size_t> rows_;
    std::vector<std::uint32_t> row_for_;
    std::unordered_map<std::size_t, Totals> totals_;
    std::size_t most_at_one_place_ = 1;
};

}  // namespace clarion::detail::shepard
