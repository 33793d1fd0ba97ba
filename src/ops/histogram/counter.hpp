#pragma once

#include <clarion/context.hpp>
#include <clarion/kernel_shape.hpp>

#include <utility>

#include "ops/common/group_limit.hpp"
#include "ops/histogram/binning.hpp"

namespace clarion::detail {

/// A Binning, with its thresholds on the device.
struct DeviceBinning {
    DeviceBinning(const Context& context, DType dtype, std::span<const PlainNumber> edges);

    Binning binning;
    DeviceArray thresholds;
};

/// The kernels for one type and shape.
class Counter {
public:
    /// Builds those that suit this many bins.
    Counter(Context context, DType dtype, KernelShape shape, std::size_t bins);

    /// Queues adding the input's counts to `counts`.
    void add_counts(const DeviceArray& input, const DeviceBinning& bins,
                    const Buffer<std::int64_t>& counts) const;

    /// Room for add_extremes() to work in, which has seen no element.
    [[nodiscard]] Buffer<cl_ulong> new_extremes() const;
    void add_extremes(const DeviceArray& input, const Buffer<cl_ulong>& extremes) const;

    /// Waits, and gives the least and the greatest key that have been added.
    [[nodiscard]] static std::pair<std::uint64_t, std::uint64_t> read_extremes(
        const Buffer<cl_ulong>& extremes);

    /// Each runs once for a program.
    void self_test_counts() const;
    void self_test_extremes() const;

private:
    /// Where the groups count, in `size` counters each. One more bin takes the elements that are in none.
    struct Tally {
        std::size_t groups;
        Argument room;
        std::size_t size;
    };

    [[nodiscard]] Tally cpu_tally(std::size_t count, std::size_t bins) const;
    [[nodiscard]] Tally gpu_tally(std::size_t count, std::size_t bins) const;
    [[nodiscard]] std::size_t most_groups() const;

    Context context_;
    DType dtype_;
    bool is_cpu_;
    bool is_cache_;  // Whether a GPU's local memory has too few counters for every bin to have one.
    SizedKernel count_;
};

/// The unsigned integers of this size that hold these numbers.
std::vector<std::byte> narrowed(std::span<const std::uint64_t> numbers, std::size_t size);

}  // namespace clarion::detail
