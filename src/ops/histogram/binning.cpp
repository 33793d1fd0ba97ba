#include "ops/histogram/binning.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ops/histogram/keys.hpp"

namespace clarion::detail {

namespace {

/// The first key from `low` on that passes, given that `high` does, and all after one that does.
template <class Test>
std::uint64_t first_key_that(const Test& passes, std::uint64_t low, std::uint64_t high, std::uint64_t guess) {
    constexpr std::uint64_t near = 4;
    guess = std::clamp(guess, low, high);
    if (guess - low > near && !passes(guess - near)) low = guess - near + 1;
    if (high - guess > near && passes(guess + near)) high = guess + near;
    while (low < high) {
        const std::uint64_t middle = low + (high - low) / 2;
        if (passes(middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

Binning find_thresholds(const KeyOrder& order, std::span<const PlainNumber> edges) {
    const auto is_above = [&](std::uint64_t key) { return is_less(edges.back(), order.value(key)); };
    if (is_above(order.least())) return {};
    std::uint64_t highest = order.greatest();
    if (is_above(highest)) highest = first_key_that(is_above, order.least(), highest, 0) - 1;

    Binning binning;
    binning.thresholds.reserve(edges.size() - 1);
    std::uint64_t previous = order.least();
    std::uint64_t width = 0;
    for (const PlainNumber& edge : edges.first(edges.size() - 1)) {
        const auto reaches = [&](std::uint64_t key) { return !is_less(order.value(key), edge); };
        if (!reaches(highest)) break;
        const std::uint64_t key = first_key_that(reaches, previous, highest, previous + width);
        if (binning.thresholds.empty()) binning.lowest = key;
        binning.thresholds.push_back(key - binning.lowest);
        width = key - previous;
        previous = key;
    }
    binning.span = highest - binning.lowest;
    return binning;
}

/// The guess never falls as an element rises, so each bin's least and greatest show how far off it can be.
void fit_guess(Binning& binning, DType dtype, double bins_per_unit) {
    const KeyOrder order(dtype);
    const double origin = as_double(order.value(binning.lowest));
    const auto distance = [&](std::uint64_t offset) {
        return dtype.is_floating() ? as_double(order.value(binning.lowest + offset)) - origin
                                   : static_cast<double>(offset);
    };
    // Within these, a device's floats do not overflow, and lose nothing that matters by flushing to zero.
    const bool is_tame =
        bins_per_unit > 0x1p-100 && bins_per_unit < 0x1p100 && distance(binning.span) < 0x1p120;
    if (!is_tame) return;
    const auto scale = static_cast<float>(bins_per_unit);

    double ahead = 0;
    double behind = 0;
    const std::size_t bins = binning.thresholds.size();
    for (std::size_t bin = 0; bin < bins; ++bin) {
        const std::uint64_t least = binning.thresholds[bin];
        if (bin + 1 < bins && binning.thresholds[bin + 1] == least) continue;
        const std::uint64_t greatest = bin + 1 < bins ? binning.thresholds[bin + 1] - 1 : binning.span;
        ahead = std::max(ahead, distance(greatest) * scale - static_cast<double>(bin));
        behind = std::max(behind, static_cast<double>(bin) - distance(least) * scale);
    }
    // Twice what the device's four roundings can come to.
    const double error = 0x1p-21 * (static_cast<double>(bins) + ahead + 1);
    const double bias = 1 - ahead - error;
    const double most_short = std::ceil(behind - bias + error);
    if (most_short >= static_cast<double>(bins)) return;
    binning.scale = scale;
    binning.bias = static_cast<float>(bias);
    binning.first_step = std::bit_floor(static_cast<std::uint32_t>(std::max(most_short, 0.0)));
}

}  // namespace

Binning make_binning(DType dtype, std::span<const PlainNumber> edges, bool can_guess) {
    Binning binning = find_thresholds(KeyOrder(dtype), edges);
    if (binning.thresholds.empty()) return binning;
    binning.first_step = std::bit_floor(static_cast<std::uint32_t>(binning.thresholds.size() - 1));
    const double width = as_double(edges.back()) - as_double(edges.front());
    if (can_guess && width > 0) fit_guess(binning, dtype, static_cast<double>(edges.size() - 1) / width);
    return binning;
}

}  // namespace clarion::detail
