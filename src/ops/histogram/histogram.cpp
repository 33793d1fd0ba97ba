#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/histogram.hpp>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "ops/common/host_pieces.hpp"
#include "ops/common/self_test.hpp"
#include "ops/histogram/counter.hpp"
#include "ops/histogram/edges.hpp"
#include "ops/histogram/keys.hpp"

namespace clarion {

namespace {

DType countable(DType dtype) {
    if (dtype.lanes() == 1 && (dtype.is_integer() || dtype.is_floating())) return dtype;
    throw ArgumentError(fmt::format(
        "histogram(): the input must hold single numbers of a known sign, such as std::uint8_t or float, but "
        "holds {}",
        dtype.host_name()));
}

DType element_type(const HistogramInput& input) {
    const auto* on_host = std::get_if<AnySpan>(&input.array);
    return countable(on_host != nullptr ? on_host->dtype : std::get<DeviceArray>(input.array).dtype());
}

bool is_empty(const HistogramInput& input) {
    const auto* on_host = std::get_if<AnySpan>(&input.array);
    return (on_host != nullptr ? on_host->size : std::get<DeviceArray>(input.array).size()) == 0;
}

void for_each_part(const Context& context, const HistogramInput& input,
                   const std::function<void(const DeviceArray&)>& work) {
    if (const auto* on_host = std::get_if<AnySpan>(&input.array)) {
        detail::for_each_piece(context, *on_host, on_host->dtype, {},
                               [&](const DeviceArray& piece, const DeviceArray& /*output*/) { work(piece); });
    } else {
        work(std::get<DeviceArray>(input.array));
    }
}

/// Sending thresholds waits for the queue, which a loop over like histograms is spared.
class LastBinning {
public:
    std::shared_ptr<const detail::DeviceBinning> get(const Context& context, DType dtype,
                                                     std::span<const PlainNumber> edges) {
        std::unique_lock lock(mutex_);
        if (dtype == dtype_ && std::ranges::equal(edges, edges_)) return binning_;
        lock.unlock();
        detail::check_edges(edges);
        auto binning = std::make_shared<const detail::DeviceBinning>(context, dtype, edges);
        if (edges.size() > most_kept) return binning;
        lock.lock();
        edges_.assign(edges.begin(), edges.end());
        dtype_ = dtype;
        binning_ = binning;
        return binning;
    }

private:
    static constexpr std::size_t most_kept = std::size_t{1} << 21U;

    std::mutex mutex_;
    DType dtype_;
    std::vector<PlainNumber> edges_;
    std::shared_ptr<const detail::DeviceBinning> binning_;
};

Histogram histogram_with(const Context& context, const HistogramInput& input, std::vector<double> edges,
                         KernelShape shape) {
    const auto counts =
        context.scratch<std::int64_t>("clarion histogram counts", std::max<std::size_t>(edges.size(), 1) - 1);
    histogram_into(context, counts, input, edges, shape);
    return {counts.download(), std::move(edges)};
}

}  // namespace

Histogram histogram(const Context& context, const HistogramInput& input, std::size_t bins,
                    HistogramRange range, KernelShape shape) {
    return histogram_with(context, input, histogram_edges(element_type(input), bins, range), shape);
}

Histogram histogram(const Context& context, const HistogramInput& input, std::size_t bins,
                    KernelShape shape) {
    return histogram_with(context, input, histogram_edges(context, input, bins, shape), shape);
}

Histogram histogram(const Context& context, const HistogramInput& input, std::span<const double> edges,
                    KernelShape shape) {
    return histogram_with(context, input, {edges.begin(), edges.end()}, shape);
}

std::vector<double> histogram_edges(DType dtype, std::size_t bins, HistogramRange range) {
    return detail::equal_edges(countable(dtype), dtype_of<double>, bins, range);
}

std::vector<double> histogram_edges(const Context& context, const HistogramInput& input, std::size_t bins,
                                    KernelShape shape) {
    const DType dtype = element_type(input);
    detail::check_bin_count(bins);
    if (is_empty(input)) return histogram_edges(dtype, bins, {0, 1});

    const detail::Counter counter(context, dtype, shape, bins);
    detail::require_long_loops(context, "histogram");
    counter.self_test_extremes();
    const Buffer<cl_ulong> extremes = counter.new_extremes();
    for_each_part(context, input, [&](const DeviceArray& part) { counter.add_extremes(part, extremes); });
    const auto [least, greatest] = detail::Counter::read_extremes(extremes);

    const detail::KeyOrder order(dtype);
    const HistogramRange range{detail::as_double(order.value(least)),
                               detail::as_double(order.value(greatest))};
    if (!std::isfinite(range.low) || !std::isfinite(range.high))
        throw ArgumentError(
            "histogram(): the input holds a NaN or an infinity; give a range to leave them out");
    return detail::equal_edges(dtype, dtype, bins, range);
}

void histogram_into(const Context& context, const Buffer<std::int64_t>& counts, const HistogramInput& input,
                    std::span<const double> edges, KernelShape shape) {
    histogram_into(context, counts, input, std::vector<PlainNumber>(edges.begin(), edges.end()), shape);
}

void histogram_into(const Context& context, const Buffer<std::int64_t>& counts, const HistogramInput& input,
                    std::span<const PlainNumber> edges, KernelShape shape) {
    const DType dtype = element_type(input);
    const auto bins = context.queue_workspace<LastBinning>().get(context, dtype, edges);
    if (counts.size() + 1 != edges.size()) {
        throw ArgumentError(fmt::format("histogram(): there are {} bins, but the result has {} elements",
                                        edges.size() - 1, counts.size()));
    }
    const auto* on_device = std::get_if<DeviceArray>(&input.array);
    if (on_device != nullptr && on_device->bytes().overlaps(counts))
        throw ArgumentError("histogram(): the result shares memory with the input");

    const detail::Counter counter(context, dtype, shape, counts.size());
    detail::require_long_loops(context, "histogram");
    counter.self_test_counts();
    counts.on(context).fill(0);
    for_each_part(context, input, [&](const DeviceArray& part) { counter.add_counts(part, *bins, counts); });
}

}  // namespace clarion
