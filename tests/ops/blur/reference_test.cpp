#include <optional>

#include "ops/blur/blur_fixture.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;

/// Walks from position i towards the line until it is on it.
std::optional<long> shown_at(long i, long size, Border border) {
    while (i < 0 || i >= size) {
        if (border == Border::zero || border == Border::shrink) return std::nullopt;
        const bool is_before = i < 0;
        const long edge = is_before ? 0 : size - 1;
        const long inwards = is_before ? 1 : -1;
        if (border == Border::replicate || size == 1) return edge;
        if (border == Border::mirror) i = 2 * edge - i;
        if (border == Border::reflect) i = 2 * edge - i - inwards;
        if (border == Border::wrap) i += inwards * size;
    }
    return i;
}

template <class T>
bool is_missing(const Image<T>& image, long i, const BlurOptions& options) {
    const double sample = image.samples[i];
    return (!image.mask.empty() && image.mask[i] != 0) || sample == options.nodata ||
           (std::isnan(sample) && std::isnan(options.nodata.value_or(0)));
}

/// Of a channel of the pixel whose samples start at `first`.
template <class T>
long double weight_of(const Image<T>& image, long first, long channel, bool weighed,
                      const BlurOptions& options) {
    if (is_missing(image, first + channel, options)) return 0;
    if (!weighed) return 1;
    const long alpha = first + static_cast<long>(image.shape.channels) - 1;
    return is_missing(image, alpha, options) ? 0 : image.samples[alpha];
}

template <class T>
T one_window(const Image<T>& image, long left, long top, long channel, const BlurOptions& options) {
    const auto width = static_cast<long>(image.shape.width);
    const auto channels = static_cast<long>(image.shape.channels);
    const bool weighed = options.alpha == Alpha::weighted && channel != channels - 1;
    long double sum = 0;
    long double weights = 0;
    for (long dy = 0; dy <= 2L * options.radius_y.value_or(0); ++dy) {
        for (long dx = 0; dx <= 2L * options.radius; ++dx) {
            const auto y = shown_at(top + dy, static_cast<long>(image.shape.height), options.border);
            const auto x = shown_at(left + dx, width, options.border);
            if (!x || !y) {
                weights += options.border == Border::zero && !weighed ? 1 : 0;
                continue;
            }
            const long first = (*y * width + *x) * channels;
            const long double weight = weight_of(image, first, channel, weighed, options);
            if (weight != 0) sum += weight * image.samples[first + channel];
            weights += weight;
        }
    }
    const long double half = std::is_integral_v<T> && options.rounding == Rounding::nearest ? 0.5 : 0;
    const long double mean = weights != 0 ? sum / weights + half : 0;
    if (std::is_floating_point_v<T>) return static_cast<T>(mean);
    return static_cast<T>(std::floor(mean) + (std::floor(mean) == options.nodata ? 1 : 0));
}

template <class T>
std::vector<T> every_window(const Image<T>& image, const BlurOptions& options) {
    std::vector<T> expected;
    for (long y = 0; std::cmp_less(y, image.shape.height); ++y) {
        for (long x = 0; std::cmp_less(x, image.shape.width); ++x) {
            for (long channel = 0; std::cmp_less(channel, image.shape.channels); ++channel) {
                const auto i = static_cast<long>(expected.size());
                expected.push_back(is_missing(image, i, options)
                                       ? image.samples[i]
                                       : one_window(image, x - options.radius,
                                                    y - options.radius_y.value_or(0), channel, options));
            }
        }
    }
    return expected;
}

template <class T>
void expect_the_definition() {
    std::mt19937 random(1);
    for (std::size_t trial = 0; trial < 240; ++trial) {
        Image<T> image = noise<T>(random, {1 + random() % 6, 1 + random() % 6, 1 + random() % 4});
        for (T& sample : image.samples) sample = trial % 5 == 0 ? static_cast<T>(random() % 2) : sample;
        if (trial % 7 == 0) image.samples[0] = std::numeric_limits<T>::quiet_NaN();
        const auto radius = [&] { return static_cast<int>(random() % (random() % 2 == 0 ? 3 : 14)); };
        BlurOptions options{
            .radius = radius(),
            .alpha = takes_weighted_alpha<T> && image.shape.channels % 2 == 0 && random() % 2 == 0
                         ? Alpha::weighted
                         : Alpha::independent,
            .rounding = random() % 2 == 0 ? Rounding::nearest : Rounding::down,
            .border = all_borders.at(trial % 6),
            .radius_y = radius()};
        if (trial % 11 < 4) options.nodata = image.samples[0] == 0 ? 1 : image.samples[0];
        if (trial % 13 < 4) image.mask = random_mask(random, image.shape.size(), 3);
        const Comparison result =
            compare(reference::blur(image, options).samples, every_window(image, options),
                    {.ulps = std::is_integral_v<T> ? 0 : 1, .nan_matches_nan = true});
        ASSERT_TRUE(result.passed()) << describe(image.shape, options) << ": " << result.summary;
    }
}

TEST(BlurReference, FollowsTheDefinition) {
    expect_the_definition<std::uint8_t>();
    expect_the_definition<std::uint16_t>();
    expect_the_definition<std::uint32_t>();
    expect_the_definition<std::int8_t>();
    expect_the_definition<std::int16_t>();
    expect_the_definition<std::int32_t>();
    expect_the_definition<float>();
    expect_the_definition<double>();
}

TEST(BlurReference, GivesEachBorderItsMeaning) {
    const Image<std::uint16_t> row{{4, 1, 1}, {5, 50, 500, 5000}};
    const auto with = [&](Border border) {
        return reference::blur(row, {.radius = 0, .border = border, .radius_x = 2}).samples;
    };
    EXPECT_THAT(with(Border::mirror), ElementsAre(221, 1121, 1211, 1220));
    EXPECT_THAT(with(Border::reflect), ElementsAre(122, 1112, 2111, 2210));
    EXPECT_THAT(with(Border::replicate), ElementsAre(113, 1112, 2111, 3110));
    EXPECT_THAT(with(Border::wrap), ElementsAre(1211, 2111, 1112, 1121));
    EXPECT_THAT(with(Border::zero), ElementsAre(111, 1111, 1111, 1110));
    EXPECT_THAT(with(Border::shrink), ElementsAre(185, 1389, 1389, 1850));
}

TEST(CompareBlur, HoldsEachFloatToItsOwnWindow) {
    const Image<float> image{{7, 2, 1}, {1, 1, 1, 1, 1, 1, 3e9F, 2, 2, 2, 2, 2, 2, 2}};
    const BlurOptions options{.radius = 1, .radius_y = 0};
    const auto passes_with = [&](std::size_t index, float error) {
        Image<float> result = reference::blur(image, options);
        result.samples[index] += error;
        return compare_blur(image, result, options).passed();
    };
    EXPECT_TRUE(passes_with(4, 8e-7F));
    EXPECT_FALSE(passes_with(4, 12e-7F));
    EXPECT_TRUE(passes_with(5, 2800));
    EXPECT_FALSE(passes_with(5, 3200));
    EXPECT_FALSE(passes_with(5, NAN));
    EXPECT_FALSE(passes_with(12, 3e-6F));

    const Image<float> second_row{{7, 1, 1}, std::vector<float>(7, 2)};
    EXPECT_TRUE(compare_blur(image, second_row, options, 1).passed());
    EXPECT_FALSE(compare_blur(image, second_row, options, 0).passed());
    EXPECT_THROW(static_cast<void>(compare_blur(image, second_row, options, 2)), ArgumentError);
}

TEST(CompareBlur, ForgivesNothingOfAMissingSampleNorForOne) {
    const Image<float> image{{4, 1, 1}, {1, 1, -9999, 1}};
    const BlurOptions options{.nodata = -9999};
    EXPECT_TRUE(compare_blur(image, image, options).passed());
    EXPECT_FALSE(compare_blur(image, Image<float>{image.shape, {1, 1.001F, -9999, 1}}, options).passed());
    EXPECT_FALSE(compare_blur(image, Image<float>{image.shape, {1, 1, -9999.001F, 1}}, options).passed());
}

TEST(CompareBlur, ForgivesNoIntegerAnything) {
    const Image<std::uint16_t> image{{2, 1, 1}, {60000, 60000}};
    EXPECT_TRUE(compare_blur(image, image, {}).passed());
    EXPECT_EQ(compare_blur(image, Image<std::uint16_t>{image.shape, {60000, 60001}}, {}).first_mismatch, 1);
}

}  // namespace
}  // namespace clarion::test
