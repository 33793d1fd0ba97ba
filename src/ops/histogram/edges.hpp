#pragma once

#include <clarion/histogram.hpp>

namespace clarion::detail {

void check_bin_count(std::size_t bins);

/// Refuses too few, a NaN, and one that is less than the one before.
void check_edges(std::span<const PlainNumber> edges);

/// What numpy.histogram_bin_edges() gives for elements of `dtype`, in NumPy 2. It works in `arithmetic`,
/// which is double unless the range consists of floating elements.
std::vector<double> equal_edges(DType dtype, DType arithmetic, std::size_t bins, HistogramRange range);

}  // namespace clarion::detail
