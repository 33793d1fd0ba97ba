#include <fmt/core.h>

#include <clarion/validate.hpp>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace clarion {

namespace {

/// Any double or 64-bit integer. A long double holds those on x86, but is a mere double to MSVC and on
/// Apple's processors.
struct Exact {
    long double nearest = 0;
    long double rest = 0;

    template <class T>
    static Exact of(T value) {
        if constexpr (std::numeric_limits<T>::digits > std::numeric_limits<long double>::digits) {
            const auto high = static_cast<long double>(value / 2048 * 2048);
            const auto low = static_cast<long double>(value % 2048);
            return {high + low, low - (high + low - high)};
        } else {
            return {static_cast<long double>(value)};
        }
    }

    bool operator==(const Exact&) const = default;
};

long double distance(Exact a, Exact b) {
    return std::abs(a.nearest - b.nearest + (a.rest - b.rest));
}

/// A plain char counts with the sign that it has on the host.
AnySpan checked_numbers(AnySpan numbers) {
    if (numbers.dtype == dtype_of<char>) numbers.dtype = DType::integer(1, std::is_signed_v<char>);
    if (numbers.dtype.lanes() == 1 && numbers.dtype.scalar != Scalar::float16) return numbers;
    throw ArgumentError(
        fmt::format("cannot compare values of {}; convert them to single numbers", numbers.dtype.name()));
}

template <class T>
T element(const AnySpan& numbers, std::size_t index) {
    T value;
    std::memcpy(&value, static_cast<const char*>(numbers.data) + index * sizeof(T), sizeof(T));
    return value;
}

Exact exact(const AnySpan& numbers, std::size_t index) {
    return dispatch(numbers.dtype, [&]<class T>(T) { return Exact::of(element<T>(numbers, index)); });
}

std::string spelt(const AnySpan& numbers, std::size_t index) {
    return dispatch(numbers.dtype,
                    [&]<class T>(T) { return fmt::format("{}", +element<T>(numbers, index)); });
}

/// The position of a value among all those of type Float, with both zeros at 0.
template <class Float, class Bits>
Exact rank(long double value) {
    if (std::abs(value) > std::numeric_limits<Float>::max())
        return {value * std::numeric_limits<long double>::infinity()};
    const auto magnitude =
        static_cast<std::int64_t>(std::bit_cast<Bits>(std::abs(static_cast<Float>(value))));
    return Exact::of(value < 0 ? -magnitude : magnitude);
}

long double ulps_apart(Scalar scalar, Exact a, Exact b) {
    if (scalar == Scalar::float32)
        return distance(rank<float, std::uint32_t>(a.nearest), rank<float, std::uint32_t>(b.nearest));
    if (scalar == Scalar::float64)
        return distance(rank<double, std::uint64_t>(a.nearest), rank<double, std::uint64_t>(b.nearest));
    return distance(a, b);
}

bool within(const Tolerance& tolerance, Scalar scalar, Exact actual, Exact expected) {
    const long double error = distance(actual, expected);
    return error <= tolerance.absolute || error <= tolerance.relative * std::abs(expected.nearest) ||
           (tolerance.ulps > 0 &&
            ulps_apart(scalar, actual, expected) <= static_cast<long double>(tolerance.ulps));
}

std::string summarise(const Comparison& result, const AnySpan& actual, const AnySpan& expected) {
    if (result.passed())
        return fmt::format("all {} values match; worst error {:.3g}", result.count, result.worst_error);
    const auto place = [&](std::size_t index) {
        const std::string got = spelt(actual, index);
        const std::string wanted = spelt(expected, index);
        if (got != wanted) return fmt::format("at index {}: got {}, expected {}", index, got, wanted);
        // The float and the double that are nearest to 0.1 differ.
        return fmt::format("at index {}: got {}, expected {}", index,
                           static_cast<double>(exact(actual, index).nearest),
                           static_cast<double>(exact(expected, index).nearest));
    };
    return fmt::format("{} of {} values differ; first {}; worst error {:.3g} {}", result.mismatches,
                       result.count, place(result.first_mismatch), result.worst_error,
                       place(result.worst_index));
}

}  // namespace

Comparison compare(AnySpan actual, AnySpan expected, const Tolerance& tolerance) {
    actual = checked_numbers(actual);
    expected = checked_numbers(expected);
    if (actual.size != expected.size) {
        throw ArgumentError(
            fmt::format("cannot compare {} values with a reference of {}", actual.size, expected.size));
    }
    for (const double bound : {tolerance.absolute, tolerance.relative}) {
        if (!std::isfinite(bound) || bound < 0) {
            throw ArgumentError(
                fmt::format("a tolerance must be finite and not negative, but got {}", bound));
        }
    }
    Comparison result{.count = actual.size};
    for (std::size_t index = 0; index < actual.size; ++index) {
        const Exact got = exact(actual, index);
        const Exact wanted = exact(expected, index);
        if (got == wanted ||
            (tolerance.nan_matches_nan && std::isnan(got.nearest) && std::isnan(wanted.nearest)))
            continue;

        const bool finite = std::isfinite(got.nearest) && std::isfinite(wanted.nearest);
        const double error =
            finite ? static_cast<double>(distance(got, wanted)) : std::numeric_limits<double>::infinity();
        if (error > result.worst_error) {
            result.worst_error = error;
            result.worst_index = index;
        }
        if (finite && within(tolerance, actual.dtype.scalar, got, wanted)) continue;
        if (result.mismatches++ == 0) result.first_mismatch = index;
    }
    result.summary = summarise(result, actual, expected);
    return result;
}

}  // namespace clarion
