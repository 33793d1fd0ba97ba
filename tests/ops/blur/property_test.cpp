// Random jobs against the reference. A program takes PoCL a second or two to build, so what is compiled
// into one is drawn a few times, and all else is drawn many times for each.

#include "ops/blur/blur_fixture.hpp"

namespace clarion::test {
namespace {

/// Patches of one magnitude each, from the smallest floats to the largest, with a few NaNs and infinities.
template <class T>
void add_hazards(std::mt19937& random, Image<T>& image, bool weighted) {
    using Limits = std::numeric_limits<T>;
    constexpr std::array<T, 8> scales{0,      Limits::min() / 10000, Limits::min(), 1e-30F, 0.1F, 1e7F,
                                      -1e30F, Limits::max() / 5};
    const auto [width, height, channels] = image.shape;
    for (int patch = 0; patch < 6; ++patch) {
        // A colour times its alpha has to be a float itself.
        const T scale = scales.at(weighted ? 3 + random() % 4 : random() % scales.size());
        const bool flat = random() % 2 == 0;
        const std::size_t left = random() % width;
        const std::size_t top = random() % height;
        for (std::size_t y = top; y < std::min(height, top + 90); ++y) {
            for (std::size_t i = left * channels; i < std::min(width, left + 90) * channels; ++i) {
                if (weighted && i % channels == channels - 1) continue;
                image.samples[y * width * channels + i] =
                    scale * (flat ? 4.7F : static_cast<float>(random() % 900) / 100 - 4.5F);
            }
        }
    }
    for (const float special : {NAN, INFINITY, -INFINITY}) {
        const std::size_t index = random() % image.samples.size();
        if (random() % 3 == 0 && (!weighted || index % channels != channels - 1))
            image.samples[index] = special;
    }
}

class RandomBlur : public Blur {
protected:
    int draw(int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); }

    template <class T>
    Image<T> picture(const ImageShape& shape, bool weighted) {
        Image<T> image =
            noise<T>(random, shape, std::is_integral_v<T> || (!weighted && draw(0, 5) == 0) ? draw(0, 8) : 0);
        if constexpr (std::is_floating_point_v<T>) {
            add_hazards(random, image, weighted);
        } else if (std::is_signed_v<T> && draw(0, 1) == 0) {
            for (T& sample : image.samples) sample = static_cast<T>(~sample);
        }
        const int clear = weighted ? draw(0, 4) : 0;
        for (std::size_t i = shape.channels - 1; i < shape.size(); i += shape.channels)
            image.samples[i] = draw(0, 3) < clear ? 0 : image.samples[i];
        return image;
    }

    struct Gaps {
        enum { none, number, nan } nodata;
        bool masked;
    };

    /// Makes a few samples missing, or most, or all.
    template <class T>
    void add_gaps(Image<T>& image, BlurOptions& options, const Gaps& gaps) {
        if (gaps.masked) image.mask = random_mask(random, image.shape.size(), draw(0, 8));
        if (gaps.nodata == Gaps::none) return;
        // The last is where many means fall.
        using Limits = std::numeric_limits<T>;
        const std::array<T, 4> usual{0, Limits::lowest(), Limits::max(),
                                     std::is_signed_v<T> ? 2 : Limits::max() / 2};
        const T nodata = gaps.nodata == Gaps::nan ? Limits::quiet_NaN() : usual.at(draw(0, 3));
        const int hidden = draw(0, 8);
        for (T& sample : image.samples) sample = draw(0, 7) < hidden ? nodata : sample;
        options.nodata = nodata;
    }

    /// Through buffers that hold more than the images. `unit` divides where each row starts.
    template <class T>
    void expect_right_in_views(const Image<T>& image, const BlurOptions& options, int unit) {
        const std::size_t length = image.shape.row_length();
        const auto place = [&] {
            const std::size_t stride = length + (draw(0, 1) == 0 ? 0 : unit * draw(1, 20));
            const std::size_t first = std::size_t{1} * unit * draw(0, 20);
            const std::size_t size = first + (image.shape.height - 1) * stride + length;
            const T filler = std::is_integral_v<T> ? 99 : std::numeric_limits<T>::quiet_NaN();
            return std::pair{DeviceImage<T>{image.shape, {}, stride, first}, std::vector<T>(size, filler)};
        };
        auto [input, input_samples] = place();
        auto [output, untouched] = place();
        for (std::size_t y = 0; y < image.shape.height; ++y)
            std::copy_n(&image.samples[y * length], length, &input_samples[input.first + y * input.stride]);
        input.samples = context.upload(input_samples);
        if (!image.mask.empty()) {
            std::vector<std::uint8_t> mask(input_samples.size(), 1);
            for (std::size_t y = 0; y < image.shape.height; ++y)
                std::copy_n(&image.mask[y * length], length, &mask[input.first + y * input.stride]);
            input.mask = context.upload(mask);
        }
        output.samples = context.upload(untouched);
        blur(context, input, output, shaped(options));

        std::vector<T> result = output.samples.download();
        expect_blur_of(image, {std::span(result).subspan(output.first), image.shape, output.stride}, options);
        for (std::size_t y = 0; y < image.shape.height; ++y)
            std::fill_n(&result[output.first + y * output.stride], length, untouched[0]);
        EXPECT_TRUE(compare(result, untouched, {.nan_matches_nan = true}).passed())
            << describe(image.shape, options);
    }

    struct Variant {
        int channels;
        Alpha alpha = Alpha::independent;
        int least_radius = 0;
        int most_radius = 31;
        bool aligned = false;
        bool shrinks = false;
        Gaps gaps{};
    };

    /// Windows that fit in the image, which the quickest kernels take.
    template <class T>
    void try_windows_inside(const Variant& variant) {
        const bool compiled_in = GetParam() == KernelShape::gpu;
        BlurOptions options{.radius = draw(variant.least_radius, variant.most_radius),
                            .alpha = variant.alpha};
        for (std::size_t trial = 0; trial < 15; ++trial) {
            if (trial == 0 || !compiled_in) options.radius = draw(variant.least_radius, variant.most_radius);
            if (trial == 0 || !compiled_in || std::is_integral_v<T>)
                options.radius_y = draw(variant.least_radius, variant.most_radius);
            options.border = variant.shrinks ? Border::shrink : all_borders.at(trial % 5);
            options.rounding = draw(0, 1) == 0 ? Rounding::nearest : Rounding::down;

            const int long_row =
                (std::is_integral_v<T> ? 9000 / static_cast<int>(sizeof(T)) : 2500) / variant.channels;
            int width = options.radius + draw(1, trial % 4 == 0 ? long_row : 70);
            width = variant.aligned ? (width + 31) / 32 * 32 : width | 1;
            const int height = options.radius_y.value_or(0) + draw(1, trial % 4 == 0 ? 12 : 70);
            const ImageShape shape{std::size_t{1} * width, std::size_t{1} * height,
                                   std::size_t{1} * variant.channels};
            Image<T> image = picture<T>(shape, variant.alpha == Alpha::weighted);
            add_gaps(image, options, variant.gaps);
            expect_right_in_views(image, options, variant.aligned ? 16 : 1);
        }
    }

    /// Windows of any size, with one side too long for the kernels above.
    template <class T>
    void try_long_windows(std::size_t channels, Alpha alpha, int most_radius, const Gaps& gaps = {}) {
        for (std::size_t trial = 0; trial < 36; ++trial) {
            BlurOptions options{.radius = draw(0, trial % 5 == 0 ? 300 : 40),
                                .alpha = alpha,
                                .rounding = draw(0, 1) == 0 ? Rounding::nearest : Rounding::down,
                                .border = all_borders.at(trial % 6)};
            const bool tall = draw(0, 1) == 0;
            (tall ? options.radius_y : options.radius_x) = draw(200, draw(0, 2) == 0 ? most_radius : 700);
            ImageShape shape{std::size_t{1} * draw(1, draw(0, 3) == 0 ? 3 : 900),
                             std::size_t{1} * draw(1, draw(0, 3) == 0 ? 3 : 40), channels};
            if (tall) std::swap(shape.width, shape.height);
            Image<T> image = picture<T>(shape, alpha == Alpha::weighted);
            add_gaps(image, options, gaps);
            expect_right_in_views(image, options, 1);
        }
    }

    int any_channels() { return draw(1, 4); }
    int channels_with_alpha() { return 2 * draw(1, 2); }
};

INSTANTIATE_TEST_SUITE_P(Shaped, RandomBlur, testing::Values(KernelShape::cpu, KernelShape::gpu), shape_name);

TEST_P(RandomBlur, Is8BitExact) {
    try_windows_inside<std::uint8_t>({.channels = 1, .least_radius = 1, .most_radius = 7});
    try_windows_inside<std::uint8_t>({.channels = 3, .least_radius = 1});
    try_windows_inside<std::uint8_t>(
        {.channels = any_channels(), .least_radius = 32, .most_radius = 127, .aligned = true});
    try_windows_inside<std::uint8_t>({.channels = any_channels(), .shrinks = true});
    try_windows_inside<std::uint8_t>({.channels = channels_with_alpha(), .alpha = Alpha::weighted});
}

TEST_P(RandomBlur, Is16BitExact) {
    try_windows_inside<std::uint16_t>({.channels = 3});
    try_windows_inside<std::uint16_t>(
        {.channels = any_channels(), .least_radius = 128, .most_radius = 200, .aligned = true});
    try_windows_inside<std::uint16_t>(
        {.channels = any_channels(), .most_radius = 127, .aligned = true, .shrinks = draw(0, 1) == 0});
}

TEST_P(RandomBlur, KeepsFloatsWithinTheirBound) {
    try_windows_inside<float>({.channels = 1, .most_radius = 3});
    try_windows_inside<float>({.channels = 3, .least_radius = 8});
    try_windows_inside<float>(
        {.channels = channels_with_alpha(), .alpha = Alpha::weighted, .most_radius = 12, .shrinks = true});
}

TEST_P(RandomBlur, TakesWindowsLargerThanTheImage) {
    try_long_windows<std::uint8_t>(3, Alpha::independent, max_blur_radius);
    try_long_windows<std::uint16_t>(channels_with_alpha(), Alpha::weighted, 30000);
    try_long_windows<float>(1, Alpha::independent, max_blur_radius);
    try_long_windows<float>(channels_with_alpha(), Alpha::weighted, max_blur_radius);
}

TEST_P(RandomBlur, IsExactForSignedAnd32BitIntegers) {
    try_windows_inside<std::int8_t>({.channels = any_channels(), .most_radius = 7});
    try_windows_inside<std::int16_t>({.channels = 1, .aligned = true});
    try_windows_inside<std::int16_t>({.channels = any_channels(), .least_radius = 128, .most_radius = 200});
    try_windows_inside<std::int32_t>({.channels = any_channels(), .shrinks = draw(0, 1) == 0});
    try_long_windows<std::int32_t>(1, Alpha::independent, 30000);
    try_long_windows<std::uint32_t>(2, Alpha::independent, 30000);
}

TEST_P(RandomBlur, KeepsDoublesWithinTheirBound) {
    if (!context.device().fp64) GTEST_SKIP() << "the device has no double precision";
    try_windows_inside<double>({.channels = 1});
    try_windows_inside<double>({.channels = 3, .most_radius = 9, .gaps = {Gaps::number}});
    try_long_windows<double>(2, Alpha::weighted, max_blur_radius);
}

// A sum and its count of missing samples take words of each size.
TEST_P(RandomBlur, LeavesOutMissingIntegers) {
    try_windows_inside<std::uint8_t>({.channels = 3, .most_radius = 7, .gaps = {Gaps::number}});
    try_windows_inside<std::uint8_t>({.channels = any_channels(),
                                      .least_radius = 32,
                                      .most_radius = 127,
                                      .aligned = true,
                                      .gaps = {.masked = true}});
    try_windows_inside<std::int16_t>(
        {.channels = 1, .most_radius = 7, .shrinks = true, .gaps = {Gaps::number, true}});
    try_windows_inside<std::int16_t>({.channels = any_channels(), .least_radius = 8, .gaps = {Gaps::number}});
    try_windows_inside<std::uint16_t>(
        {.channels = 1, .least_radius = 128, .most_radius = 200, .gaps = {.masked = true}});
    try_windows_inside<std::int32_t>({.channels = 1, .aligned = true, .gaps = {Gaps::number}});
}

TEST_P(RandomBlur, LeavesOutMissingFloats) {
    try_windows_inside<float>({.channels = 1, .most_radius = 5, .gaps = {Gaps::number}});
    try_windows_inside<float>({.channels = 3, .least_radius = 8, .shrinks = true, .gaps = {Gaps::nan, true}});
}

TEST_P(RandomBlur, LeavesOutMissingSamplesOfLongOrWeightedWindows) {
    try_long_windows<std::int16_t>(1, Alpha::independent, max_blur_radius, {Gaps::number});
    try_long_windows<float>(1, Alpha::independent, max_blur_radius, {Gaps::number});
    try_long_windows<std::uint8_t>(4, Alpha::weighted, 700, {Gaps::number, true});
    try_windows_inside<float>({.channels = 2, .alpha = Alpha::weighted, .gaps = {.masked = true}});
}

}  // namespace
}  // namespace clarion::test
