#pragma once

#include <clarion/argument.hpp>
#include <clarion/context.hpp>
#include <clarion/kernel_shape.hpp>

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

namespace clarion {

/// The most bins in a histogram.
inline constexpr std::size_t max_histogram_bins = std::size_t{1} << 28U;

/// What is counted: a Buffer, a DeviceArray, or a host array, which may be larger than the device's memory.
struct HistogramInput {
    /// A host array whose element type is known only at run time.
    HistogramInput(AnySpan elements) : array(elements) {}
    /// A device array whose element type is known only at run time.
    HistogramInput(DeviceArray elements) : array(std::move(elements)) {}
    /// A buffer.
    template <class T>
    HistogramInput(const Buffer<T>& elements) : array(DeviceArray(elements)) {}
    /// A host array.
    template <HostArray R>
    HistogramInput(const R& elements)
        : array(AnySpan{dtype_of<std::ranges::range_value_t<R>>, std::ranges::data(elements),
                        std::ranges::size(elements)}) {}

    std::variant<AnySpan, DeviceArray> array;
};

/// From the first bin's lower edge to the last one's upper edge.
struct HistogramRange {
    double low = 0;
    double high = 1;
};

/// Bin `i` counts the elements from `edges[i]` up to `edges[i + 1]`, which only the last bin includes.
struct Histogram {
    std::vector<std::int64_t> counts;
    std::vector<double> edges;
};

/// Counts in bins of equal width, as numpy.histogram() does, and waits. NaNs and elements outside the range
/// are in no bin.
[[nodiscard]] Histogram histogram(const Context& context, const HistogramInput& input, std::size_t bins,
                                  HistogramRange range, KernelShape shape = KernelShape::automatic);

/// The same from the least element to the greatest. A NaN or an infinity is then an ArgumentError.
[[nodiscard]] Histogram histogram(const Context& context, const HistogramInput& input, std::size_t bins,
                                  KernelShape shape = KernelShape::automatic);

/// The same with any edges that do not decrease.
[[nodiscard]] Histogram histogram(const Context& context, const HistogramInput& input,
                                  std::span<const double> edges, KernelShape shape = KernelShape::automatic);

/// The edges that histogram() takes for elements of `dtype`. They are rounded to it if it is floating.
[[nodiscard]] std::vector<double> histogram_edges(DType dtype, std::size_t bins, HistogramRange range);

/// The edges that it takes without a range. It waits.
[[nodiscard]] std::vector<double> histogram_edges(const Context& context, const HistogramInput& input,
                                                  std::size_t bins,
                                                  KernelShape shape = KernelShape::automatic);

/// Overwrites `counts`, which has one element fewer than `edges`. With an input on the device it waits only
/// for a self-test, and to send edges that are not the queue's last.
void histogram_into(const Context& context, const Buffer<std::int64_t>& counts, const HistogramInput& input,
                    std::span<const double> edges, KernelShape shape = KernelShape::automatic);

/// The same, where an integer edge is compared with integer elements exactly, even beyond 2⁵³.
void histogram_into(const Context& context, const Buffer<std::int64_t>& counts, const HistogramInput& input,
                    std::span<const PlainNumber> edges, KernelShape shape = KernelShape::automatic);

}  // namespace clarion
