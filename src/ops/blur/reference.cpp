// The mean filter in plain C++. It shares nothing with the kernels but the checks of its arguments.

#include <clarion/blur.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

#include "ops/blur/checks.hpp"
#include "ops/blur/host_views.hpp"

namespace clarion {

namespace {

/// Combines as the larger, so that what sums windows also finds their largest magnitudes. Ignores NaN.
struct Largest {
    double value = 0;

    Largest operator+(Largest other) const { return {other.value > value ? other.value : value}; }
    Largest operator*(std::size_t /*times*/) const { return *this; }
};

template <class Sum>
Sum times(Sum sum, std::size_t count) {
    if (count == 0) return {};  // Even of a NaN.
    if constexpr (std::is_arithmetic_v<Sum>) {
        return sum * static_cast<Sum>(count);
    } else {
        return sum * count;
    }
}

/// One period of a line as the border repeats it.
template <class Sum>
std::vector<Sum> period_of(std::vector<Sum> line, Border border) {
    const std::size_t size = line.size();
    const std::size_t skipped = border == Border::mirror ? 1 : 0;
    if (border == Border::wrap) return line;
    for (std::size_t i = skipped; i + skipped < size; ++i) line.push_back(line[size - 1 - i]);
    return line;
}

/// The first `count` sums of `length` neighbours. Each is the end of one block of that length plus the
/// start of the next: subtracting running totals would spread a NaN.
template <class Sum>
std::vector<Sum> sums_of_neighbours(const std::vector<Sum>& values, std::size_t length, std::size_t count) {
    std::vector<Sum> sums(count);
    for (std::size_t block = 0; block < count; block += length) {
        Sum end{};
        for (std::size_t i = block + length; i-- > block;) {
            end = end + values[i];
            if (i < count) sums[i] = end;
        }
        Sum start{};
        for (std::size_t i = block + 1; i < std::min(count, block + length); ++i) {
            start = start + values[i + length - 1];
            sums[i] = sums[i] + start;
        }
    }
    return sums;
}

template <class Sum>
std::vector<Sum> line_windows(const std::vector<Sum>& line, std::size_t radius, Border border) {
    const std::size_t size = line.size();
    std::vector<Sum> padded;
    std::size_t length = 2 * radius + 1;
    Sum in_every_window{};
    if (border == Border::mirror || border == Border::reflect || border == Border::wrap) {
        const std::vector<Sum> period = period_of(line, border);
        const std::size_t whole_periods = (length - 1) / period.size();
        if (whole_periods > 0)
            in_every_window = times(sums_of_neighbours(period, period.size(), 1)[0], whole_periods);
        length -= whole_periods * period.size();
        padded.resize(size + 2 * length);
        std::size_t phase = period.size() - radius % period.size();
        for (Sum& value : padded) {
            if (phase == period.size()) phase = 0;
            value = period[phase++];
        }
    } else {
        const Sum before = border == Border::replicate ? line.front() : Sum{};
        const Sum after = border == Border::replicate ? line.back() : Sum{};
        const std::size_t reach = std::min(radius, size);
        in_every_window = times(before + after, radius - reach);
        length = 2 * reach + 1;
        padded.resize(size + 2 * length);
        for (std::size_t i = 0; i < padded.size(); ++i)
            padded[i] = i < reach ? before : i - reach < size ? line[i - reach] : after;
    }
    std::vector<Sum> sums = sums_of_neighbours(padded, length, size);
    for (Sum& sum : sums) sum = sum + in_every_window;
    return sums;
}

/// For each pixel, column after column, the sum over its window of `term(where the pixel's samples start)`.
template <class Sum>
std::vector<Sum> window_sums(const ImageShape& shape, std::size_t stride, const BlurOptions& options,
                             const std::function<Sum(std::size_t)>& term) {
    const auto [width, height, channels] = shape;
    std::vector<Sum> sums(width * height);
    std::vector<Sum> line(width);
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) line[x] = term(y * stride + x * channels);
        const std::vector<Sum> row = line_windows(line, detail::radius_x(options), options.border);
        for (std::size_t x = 0; x < width; ++x) sums[x * height + y] = row[x];
    }
    line.resize(height);
    for (Sum* column = sums.data(); column != sums.data() + sums.size(); column += height) {
        for (std::size_t y = 0; y < height; ++y) line[y] = column[y];
        std::ranges::copy(line_windows(line, detail::radius_y(options), options.border), column);
    }
    return sums;
}

std::size_t pixels_averaged(std::size_t i, std::size_t size, std::size_t radius, Border border) {
    return 1 + (border == Border::shrink ? std::min(radius, i) + std::min(radius, size - 1 - i) : 2 * radius);
}

template <class T, class Sum>
T quotient(Sum sum, Sum divisor, Rounding rounding) {
    if (divisor == 0) return 0;
    if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(sum / divisor);
    } else {
        Sum floor = sum / divisor;
        if (floor * divisor > sum) --floor;
        return static_cast<T>(
            floor + (rounding == Rounding::nearest && 2 * (sum - floor * divisor) >= divisor ? 1 : 0));
    }
}

/// Which samples of an image are missing.
template <class T>
class Gaps {
public:
    Gaps(const ImageView<const T>& image, const BlurOptions& options)
        : image_(image), nodata_(options.nodata) {}

    [[nodiscard]] bool may_exist() const { return nodata_ || !image_.mask.empty(); }

    [[nodiscard]] bool is_nodata(T sample) const {
        return nodata_ && (std::isnan(*nodata_) ? std::isnan(sample) : sample == static_cast<T>(*nodata_));
    }

    [[nodiscard]] bool is_missing(std::size_t i) const {
        return (!image_.mask.empty() && image_.mask[i] != 0) || is_nodata(image_.samples[i]);
    }

    /// The output in the place of sample `i`.
    [[nodiscard]] T result(std::size_t i, T mean) const {
        if (is_missing(i)) return image_.samples[i];
        return is_nodata(mean) ? detail::substitute_for(mean) : mean;
    }

private:
    const ImageView<const T>& image_;
    std::optional<double> nodata_;
};

template <class T>
void blur_channel(const ImageView<const T>& input, std::size_t channel, const BlurOptions& options,
                  Image<T>& output) {
    using Whole = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    using Sum = std::conditional_t<std::is_integral_v<T>, Whole,
                                   std::conditional_t<sizeof(T) == 4, double, long double>>;
    const auto [width, height, channels] = input.shape;
    const Gaps gaps(input, options);
    const std::size_t alpha = channels - 1;
    const bool weighted = options.alpha == Alpha::weighted && channel != alpha;
    const auto sums_of = [&](const std::function<Sum(std::size_t)>& term) {
        return window_sums(input.shape, input.row_stride(), options, term);
    };
    const auto weight_of = [&](std::size_t pixel) -> Sum {
        if (gaps.is_missing(pixel + channel) || (weighted && gaps.is_missing(pixel + alpha))) return 0;
        return weighted ? input.samples[pixel + alpha] : 1;
    };
    const std::vector<Sum> sums = sums_of([&](std::size_t pixel) -> Sum {
        const Sum weight = weight_of(pixel);
        return weight == 0 ? 0 : weight * input.samples[pixel + channel];
    });
    std::vector<Sum> weights;  // Or else how many samples are missing.
    if (weighted || gaps.may_exist())
        weights =
            sums_of([&](std::size_t pixel) { return weighted ? weight_of(pixel) : 1 - weight_of(pixel); });

    for (std::size_t y = 0; y < height; ++y) {
        const std::size_t rows = pixels_averaged(y, height, detail::radius_y(options), options.border);
        for (std::size_t x = 0; x < width; ++x) {
            const auto area =
                static_cast<Sum>(rows * pixels_averaged(x, width, detail::radius_x(options), options.border));
            const Sum weight = weights.empty() ? 0 : weights[x * height + y];
            output.samples[(y * width + x) * channels + channel] = gaps.result(
                y * input.row_stride() + x * channels + channel,
                quotient<T>(sums[x * height + y], weighted ? weight : area - weight, options.rounding));
        }
    }
}

template <class T>
Image<T> plain_blur(const ImageView<const T>& input, const BlurOptions& options) {
    detail::check_view("input", input);
    Image<T> output{input.shape};
    if (input.shape.size() == 0) return output;
    for (std::size_t channel = 0; channel < input.shape.channels; ++channel)
        blur_channel(input, channel, options, output);
    output.mask = detail::packed(detail::mask_view(input));
    return output;
}

/// The error that blur() allows itself in a window with this largest magnitude.
template <class T>
double bound_for(double largest, const BlurOptions& options, bool has_gaps) {
    const double width = 2.0 * detail::radius_x(options) + 1;
    const double height = 2.0 * detail::radius_y(options) + 1;
    if constexpr (std::is_same_v<T, double>) return std::max(1e-15 * (width + height) * largest, 1e-290);
    // Below the normal floats, each axis's mean is rounded to a fixed step. With gaps, each term is.
    return std::max(1e-6 * largest,
                    2.0 * std::numeric_limits<float>::denorm_min() * (has_gaps ? 2 * width * height : 1));
}

/// Compares floats that stand for the result's rows from `top` on, each within its own window's bound.
template <class T>
Comparison compare_within_bounds(const ImageView<const T>& input, const BlurOptions& options, std::size_t top,
                                 const std::vector<T>& actual, std::span<const T> expected) {
    const auto [width, height, channels] = input.shape;
    const Gaps gaps(input, options);
    std::vector<T> forgiven = actual;
    double widest = 0;
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const auto largest =
            window_sums<Largest>(input.shape, input.row_stride(), options, [&](std::size_t pixel) {
                return Largest{} + Largest{gaps.is_missing(pixel + channel)
                                               ? 0
                                               : std::abs(input.samples[pixel + channel])};
            });
        for (std::size_t i = channel; i < actual.size(); i += channels) {
            const std::size_t x = i / channels % width;
            const std::size_t y = top + i / channels / width;
            if (gaps.is_missing(y * input.row_stride() + x * channels + channel) || gaps.is_nodata(actual[i]))
                continue;
            const double error = std::abs(double{actual[i]} - expected[i]);
            // A mean that equals nodata has moved to the next normal float.
            const double moved = options.nodata == 0 ? std::numeric_limits<T>::min() : 0;
            if (!std::isfinite(error) ||
                error > moved + bound_for<T>(largest[x * height + y].value, options, gaps.may_exist()))
                continue;
            forgiven[i] = expected[i];
            widest = std::max(widest, error);
        }
    }
    Comparison faults = compare(forgiven, expected, {.nan_matches_nan = true});
    return faults.passed() ? compare(actual, expected, {.absolute = widest, .nan_matches_nan = true})
                           : faults;
}

template <class T>
Comparison compare_with_plain(const ImageView<const T>& input, const ImageView<const T>& result,
                              const BlurOptions& options, std::size_t top) {
    detail::check_view("result", result);
    const Image<T> whole = plain_blur(input, options);
    const auto rows = ImageView<const T>(whole).rows(top, result.shape.height);
    detail::check_same_shape(rows.shape, result.shape);
    const std::span expected = rows.samples.first(rows.shape.size());

    const std::vector<T> actual = detail::packed(result);
    if constexpr (std::is_floating_point_v<T>) {
        if (!actual.empty()) return compare_within_bounds(input, options, top, actual, expected);
    }
    return compare(actual, expected);
}

}  // namespace

std::any detail::reference_blur(InputImage input, const BlurOptions& options) {
    check_blur(input.dtype, input.shape, options);
    return dispatch<BlurSamples>(input.dtype, [&]<class T>(T /*zero*/) {
        return std::any(plain_blur(typed_view<T>(input), options));
    });
}

Comparison compare_blur(InputImage input, InputImage result, const BlurOptions& options, std::size_t top) {
    detail::check_blur(input.dtype, input.shape, options);
    detail::check_same_type(input.dtype, result.dtype);
    return dispatch<BlurSamples>(input.dtype, [&]<class T>(T /*zero*/) {
        return compare_with_plain(detail::typed_view<T>(input), detail::typed_view<T>(result), options, top);
    });
}

}  // namespace clarion
