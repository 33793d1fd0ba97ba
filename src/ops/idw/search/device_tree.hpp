#pragma once

#include <clarion/context.hpp>

#include "ops/idw/search/balanced_tree.hpp"
#include "ops/idw/search/search_plan.hpp"

namespace clarion::detail::shepard {

/// A BalancedTree with its samples' values, as the Tree and the Summing of idw_search.cl take them.
struct DeviceTree {
    cl_uint depth = 0;
    Buffer<double> boxes;
    Buffer<cl_uint> oriented_box_numbers;
    Buffer<double> oriented_boxes;
    Buffer<double> sites;
    Buffer<double> positions;
    Buffer<cl_uint> rows;
    Buffer<double> values;
    Buffer<double> hit_means;
    Buffer<double> multiplicities;  ///< Empty unless the tree merges coincident samples.
};

DeviceTree upload_tree(const Context& context, const Job& job, const Measure& measure,
                       const DeviceMeasure& scaled, const BalancedTree& tree);

}  // namespace clarion::detail::shepard
