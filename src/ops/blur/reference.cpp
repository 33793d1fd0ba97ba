#include <clarion/blur.hpp>

#include "ops/blur/plan.hpp"

namespace clarion::reference {

namespace {

/// Replaces `size` values that lie `step` apart by the sums of their mirrored windows.
void sum_windows(std::uint64_t* values, std::size_t size, std::size_t step, std::int64_t radius) {
    // The mirrored axis repeats abcdcb, so one period's running totals give the sum up to anywhere.
    std::vector<std::uint64_t> totals{0};
    for (std::size_t i = 0; i < size; ++i) totals.push_back(totals.back() + values[i * step]);
    for (std::size_t i = 2; i < size; ++i) totals.push_back(totals.back() + values[(size - i) * step]);
    const std::size_t period = totals.size() - 1;
    const auto total_before = [&](std::size_t i) { return i / period * totals[period] + totals[i % period]; };

    const std::size_t shift = (radius / period + 1) * period;  // Whole periods keep every index positive.
    for (std::size_t i = 0; i < size; ++i) {
        values[i * step] = total_before(shift + i + radius + 1) - total_before(shift + i - radius);
    }
}

/// The window sums of one channel, each sample times its pixel's last channel if `weighted`.
std::vector<std::uint64_t> window_sums(const ImageView<const std::uint8_t>& image, std::size_t channel,
                                       bool weighted, int radius) {
    const auto [width, height, channels] = image.shape;
    std::vector<std::uint64_t> sums(width * height);
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            const auto pixel = image.samples.subspan(y * image.row_stride() + x * channels, channels);
            sums[y * width + x] = std::uint64_t{pixel[channel]} * (weighted ? pixel.back() : 1);
        }
        sum_windows(&sums[y * width], width, 1, radius);
    }
    for (std::size_t x = 0; x < width; ++x) sum_windows(&sums[x], height, width, radius);
    return sums;
}

}  // namespace

Image<std::uint8_t> blur(ImageView<const std::uint8_t> input, const BlurOptions& options) {
    detail::check_blur(input.shape, options);
    detail::check_view("input", input);
    Image<std::uint8_t> output{input.shape};
    if (input.shape.size() == 0) return output;

    const std::size_t channels = input.shape.channels;
    const std::uint64_t side = 2 * options.radius + 1;
    const auto last_channel = window_sums(input, channels - 1, false, options.radius);
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const bool is_last = channel == channels - 1;
        const bool weighted = options.alpha == Alpha::weighted && !is_last;
        const auto sums = is_last ? last_channel : window_sums(input, channel, weighted, options.radius);
        for (std::size_t pixel = 0; pixel < sums.size(); ++pixel) {
            const std::uint64_t divisor = weighted ? last_channel[pixel] : side * side;
            if (divisor == 0) continue;
            const bool round_up =
                options.rounding == Rounding::nearest && 2 * (sums[pixel] % divisor) >= divisor;
            output.samples[pixel * channels + channel] =
                static_cast<std::uint8_t>(sums[pixel] / divisor + (round_up ? 1 : 0));
        }
    }
    return output;
}

}  // namespace clarion::reference
