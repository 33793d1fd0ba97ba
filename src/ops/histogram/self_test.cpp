#include <clarion/validate.hpp>

#include <algorithm>
#include <array>

#include "ops/common/self_test.hpp"
#include "ops/histogram/counter.hpp"
#include "ops/histogram/keys.hpp"

namespace clarion::detail {

namespace {

/// Several groups' worth, which ends within a vector.
constexpr std::size_t self_test_length = 40'003;

/// The keys that are most easily misplaced: those on each side of a threshold, the type's ends, and NaNs.
std::vector<std::uint64_t> telling_keys(DType dtype, const Binning& binning) {
    const std::uint64_t all_bits = ~std::uint64_t{0} >> (64 - 8 * dtype.size);
    const KeyOrder order(dtype);
    std::vector<std::uint64_t> keys{0, all_bits, order.least(), order.greatest()};
    std::vector<std::uint64_t> offsets = binning.thresholds;
    offsets.push_back(binning.span + 1);
    for (const std::uint64_t offset : offsets)
        keys.insert(keys.end(),
                    {(binning.lowest + offset) & all_bits, (binning.lowest + offset - 1) & all_bits});
    return keys;
}

DeviceArray upload_keys(const Context& context, DType dtype, std::vector<std::uint64_t> keys) {
    const KeyOrder order(dtype);
    for (std::uint64_t& key : keys) key = order.bits(key);
    return {context.upload(narrowed(keys, dtype.size)), dtype, {keys.size()}};
}

void run_tiny_histogram(const Context& context, const Counter& counter, DType dtype,
                        const std::vector<double>& edges) {
    const DeviceBinning bins(context, dtype, std::vector<PlainNumber>(edges.begin(), edges.end()));
    const std::vector<std::uint64_t> telling = telling_keys(dtype, bins.binning);
    // These counts are about to need their upper halves.
    std::vector<std::int64_t> expected(edges.size() - 1, 0xFFFF'FFFE);
    const auto counts = context.upload(expected);

    std::vector<std::uint64_t> keys(self_test_length);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i] = telling[(i + i / 1009) % telling.size()];
        const double value = as_double(KeyOrder(dtype).value(keys[i]));
        if (value >= edges.front() && value <= edges.back())
            ++expected[std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1];
    }
    counter.add_counts(upload_keys(context, dtype, std::move(keys)), bins, counts);
    validate(counts.download(), expected);
}

}  // namespace

void Counter::self_test_counts() const {
    const auto test = [&] {
        // More bins than a cache has counters for.
        std::vector<double> even(is_cache_ ? 10'001 : 41);
        for (std::size_t i = 0; i < even.size(); ++i) even[i] = 2.5 * static_cast<double>(i) - 20;
        run_tiny_histogram(context_, *this, dtype_, even);
        run_tiny_histogram(context_, *this, dtype_, {-90, -3, 0, 0.1, 1, 1, 2, 3, 5, 8, 13, 21, 110});
    };
    self_test_once(context_, count_.program, "histogram", std::cref(test));
}

void Counter::self_test_extremes() const {
    const auto test = [&] {
        const std::uint64_t unit = std::uint64_t{1} << (8 * dtype_.size - 8);
        const std::array<std::uint64_t, 2> expected{3 * unit, 200 * unit};
        const std::array<std::size_t, 3> places{0, self_test_length / 2 + 2, self_test_length - 1};
        for (std::size_t turn = 0; turn < places.size(); ++turn) {
            std::vector<std::uint64_t> keys(self_test_length, 100 * unit);
            keys[places[turn]] = expected[0];
            keys[places[(turn + 1) % places.size()]] = expected[1];
            const Buffer<cl_ulong> extremes = new_extremes();
            add_extremes(upload_keys(context_, dtype_, std::move(keys)), extremes);
            const auto [least, greatest] = read_extremes(extremes);
            validate(std::array{least, greatest}, expected);
        }
    };
    self_test_once(context_, count_.program, "a histogram's search for its range", std::cref(test));
}

}  // namespace clarion::detail
