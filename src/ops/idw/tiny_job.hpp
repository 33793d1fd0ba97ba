#pragma once

#include "ops/idw/passes.hpp"

#include <functional>

namespace clarion::detail::shepard {

/// A job for a pass's self-test: about 200 samples in three clusters, one of them a lattice with repeats, and
/// some 80 targets among them, next to them and far away. It spans 25 units, which on the sphere are degrees.
struct TinyJob {
    IdwOptions options;  ///< With the radius and the smoothing in those units.
    std::size_t dimensions;
    std::size_t columns;
    bool grid = false;
    bool leave_one_out = false;
    bool worldwide = false;  ///< On the sphere a unit is 7 degrees, and the job crosses the antimeridian.

    /// One that needs the same program as `job` to sum all its samples.
    static TinyJob like(const Job& job);
    /// One for the search, whose one program serves all of these options, in doubles at either precision.
    static TinyJob for_search(const Job& job, IdwOptions options, bool leave_one_out = false);

    /// Has `run` do the job and name the targets that it left unsettled. Throws a ValidationError if any
    /// other is beyond the error bound, or if most are left.
    void check(const std::function<TargetList(const Job&, const Batch&)>& run) const;
};

}  // namespace clarion::detail::shepard
