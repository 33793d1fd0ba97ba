#pragma once

#include "ops/idw/fast/patches.hpp"
#include "ops/idw/fast/tables.hpp"

namespace clarion::detail::shepard::fast {

/// The most that interpolation may change any weight, as a share of it. Weights are positive, so a mean then
/// moves by at most half this share of the range.
constexpr double allowed_weight_error(Precision precision) {
    return error_bound(precision);
}

/// What is the same for every patch of a job.
struct Setting {
    const Job& job;
    const Plan& plan;
    const Space& space;
    const Chebyshev& chebyshev;
    const ClusterTree& tree;
};

/// Walks the patches inside `root` and the samples' tree together, and decides for each pair of boxes whether
/// it can be dropped, or summed through proxies on either side or both. It leaves out the targets that the
/// plan defers to the search.
template <std::floating_point Real>
Tables<Real> schedule_patch(const Setting& setting, const Patches& patches, const Patch& root);

}  // namespace clarion::detail::shepard::fast
