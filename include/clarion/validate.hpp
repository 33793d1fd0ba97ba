#pragma once

#include <clarion/dtype.hpp>
#include <clarion/error.hpp>

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string>
#include <type_traits>

namespace clarion {

/// The error that compare() allows. An element passes if it equals the expected one or meets any bound.
struct Tolerance {
    double absolute = 0;
    double relative = 0;     ///< As a share of the expected value.
    std::uint64_t ulps = 0;  ///< Steps between values of the actual array's type; 1 is one for integers.
    /// NaN fails even against NaN unless this is set. An infinity matches only itself.
    bool nan_matches_nan = false;
};

/// The result of compare().
struct Comparison {
    std::size_t count = 0;
    std::size_t mismatches = 0;
    std::size_t first_mismatch = 0;  ///< Meaningful when there are mismatches.
    std::size_t worst_index = 0;
    double worst_error = 0;  ///< Absolute, over all elements; infinite for a wrong NaN.
    std::string summary;     ///< The above as a sentence, with the values.

    /// Whether every element passed.
    [[nodiscard]] bool passed() const noexcept { return mismatches == 0; }
};

/// What validate() throws on a mismatch.
class ValidationError : public Error {
public:
    /// An error whose message has the comparison's summary.
    explicit ValidationError(Comparison comparison)
        : Error("validation failed: " + comparison.summary), comparison_(std::move(comparison)) {}

    /// The comparison that failed.
    [[nodiscard]] const Comparison& comparison() const noexcept { return comparison_; }

private:
    Comparison comparison_;
};

/// A contiguous host array of numbers.
template <class R>
concept NumberArray =
    std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
    std::is_arithmetic_v<std::ranges::range_value_t<R>> && sizeof(std::ranges::range_value_t<R>) <= 8;

/// compare() for types that are known only at run time: any number but a half.
[[nodiscard]] Comparison compare(AnySpan actual, AnySpan expected, const Tolerance& tolerance = {});

/// Compares element by element; the reference may have a wider type. Unequal lengths throw.
template <NumberArray Actual, NumberArray Expected>
[[nodiscard]] Comparison compare(const Actual& actual, const Expected& expected,
                                 const Tolerance& tolerance = {}) {
    const auto any = []<class R>(const R& array) {
        return AnySpan{dtype_of<std::ranges::range_value_t<R>>, std::ranges::data(array),
                       std::ranges::size(array)};
    };
    return compare(any(actual), any(expected), tolerance);
}

/// As compare(), but a mismatch throws a ValidationError.
template <NumberArray Actual, NumberArray Expected>
Comparison validate(const Actual& actual, const Expected& expected, const Tolerance& tolerance = {}) {
    Comparison comparison = compare(actual, expected, tolerance);
    if (!comparison.passed()) throw ValidationError(std::move(comparison));
    return comparison;
}

}  // namespace clarion
