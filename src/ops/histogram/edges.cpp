#include "ops/histogram/edges.hpp"

#include <CL/cl_half.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "ops/histogram/keys.hpp"

namespace clarion::detail {

namespace {

/// An operation on doubles that is then rounded so gives just what it would in the narrower type.
double rounded_to(DType dtype, double value) {
    if (dtype.scalar == Scalar::float16) return cl_half_to_float(cl_half_from_double(value, CL_HALF_RTE));
    return dtype.scalar == Scalar::float32 ? static_cast<float>(value) : value;
}

}  // namespace

void check_bin_count(std::size_t bins) {
    if (bins >= 1 && bins <= max_histogram_bins) return;
    throw ArgumentError(fmt::format("histogram(): it takes 1 to {} bins, but got {}", max_histogram_bins,
                                    static_cast<std::ptrdiff_t>(bins)));
}

void check_edges(std::span<const PlainNumber> edges) {
    check_bin_count(std::max<std::size_t>(edges.size(), 1) - 1);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if (std::isnan(as_double(edges[i])))
            throw ArgumentError(fmt::format("histogram(): edge {} is NaN", i));
        if (i == 0 || !is_less(edges[i], edges[i - 1])) continue;
        throw ArgumentError(fmt::format("histogram(): edges must not decrease, but edge {} is {}, after {}",
                                        i, as_double(edges[i]), as_double(edges[i - 1])));
    }
}

std::vector<double> equal_edges(DType dtype, DType arithmetic, std::size_t bins, HistogramRange range) {
    check_bin_count(bins);
    const auto refusal = [&](std::string_view complaint) {
        return ArgumentError(
            fmt::format("histogram(): the range from {} to {} {}", range.low, range.high, complaint));
    };
    if (!std::isfinite(range.low) || !std::isfinite(range.high)) throw refusal("is not finite");
    if (range.low > range.high) throw refusal("runs backwards");

    const auto rounded = [&](double value) { return rounded_to(arithmetic, value); };
    const double margin = range.low == range.high ? 0.5 : 0;
    const double low = rounded(range.low - margin);
    const double high = rounded(range.high + margin);
    const double step = rounded(rounded(high - low) / rounded(static_cast<double>(bins)));
    std::vector<double> edges(bins + 1, rounded_to(dtype, high));
    for (std::size_t i = 0; i < bins; ++i)
        edges[i] = rounded_to(dtype, rounded(rounded(static_cast<double>(i)) * step) + low);

    const std::string edge_type = dtype.is_floating() ? dtype.name() : "float64";
    if (!std::isfinite(edges.front()) || !std::isfinite(edges.back()))
        throw refusal(fmt::format("is too wide for {}; give a narrower one, or the edges", edge_type));
    if (std::ranges::adjacent_find(edges, std::not_fn(std::less{})) != edges.end())
        throw refusal(fmt::format("is too narrow for {} bins with distinct edges in {}", bins, edge_type));
    return edges;
}

}  // namespace clarion::detail
