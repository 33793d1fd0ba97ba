// Missing samples, against answers worked out from the definition, and on each way from the host to the
// kernels.

#include <clarion/blur_strips.hpp>

#include "ops/blur/blur_fixture.hpp"

namespace clarion::test {
namespace {

using Heights = Image<std::int16_t>;

std::vector<std::int16_t> along_the_row(Heights image, BlurOptions options) {
    options.radius_y = 0;
    blur(Context{}, image, image, options);
    return image.samples;
}

TEST(BlurGaps, NodataStaysAndCountsInNoMean) {
    const Heights row{{5, 1, 1}, {100, -9999, 100, 111, -30}};
    EXPECT_THAT(along_the_row(row, {.nodata = -9999}), testing::ElementsAre(100, -9999, 106, 60, 64));
    // The border's zeros are present.
    EXPECT_THAT(along_the_row(row, {.border = Border::zero, .nodata = -9999}),
                testing::ElementsAre(50, -9999, 106, 60, 27));
}

TEST(BlurGaps, NoMeanBecomesNodata) {
    EXPECT_THAT(along_the_row({{4, 1, 1}, {-5, 5, 0, 7}}, {.border = Border::shrink, .nodata = 0}),
                testing::ElementsAre(1, 1, 0, 7));

    Image<float> floats{{2, 1, 1}, {-2, 2}};
    blur(Context{}, floats, floats, {.border = Border::shrink, .nodata = 0});
    EXPECT_THAT(floats.samples, testing::Each(std::numeric_limits<float>::min()));
}

TEST(BlurGaps, AnUntaggedNanStillSpreads) {
    Image<float> row{{6, 1, 1}, {NAN, 4, 4, -9999, 2, 6}};
    blur(Context{}, row, row, {.border = Border::shrink, .nodata = -9999});
    EXPECT_THAT(row.samples, testing::ElementsAre(testing::IsNan(), testing::IsNan(), 4, -9999, 4, 4));
}

// On both sides of each radius at which a sum or a count of bytes takes a wider word.
TEST(BlurGaps, HoldAtTheLimitsOfTheirSums) {
    const Image<std::uint8_t> black{{40, 3, 1}};
    const Image<std::uint8_t> white{black.shape, std::vector<std::uint8_t>(120, 255)};
    for (const int radius : {7, 8, 127, 128, 2047, 2048, 2049, 2050}) {
        for (const auto& flat : {black, white}) {
            for (const Rounding rounding : {Rounding::nearest, Rounding::down}) {
                Image<std::uint8_t> result{flat.shape};
                blur(Context{}, flat, result, {.radius = radius, .rounding = rounding, .nodata = 7});
                EXPECT_EQ(result.samples, flat.samples) << radius;
            }
        }
    }
}

TEST(BlurGaps, RefusalsNameTheCause) {
    const auto refusal = []<class T>(Image<T> image, const BlurOptions& options) {
        return message_of<ArgumentError>([&] { blur(Context{}, image, image, options); });
    };
    const ImageShape shape{2, 2, 2};
    EXPECT_THAT(refusal(Image<std::uint8_t>{shape}, {.nodata = -9999}), mentions("-9999", "8-bit unsigned"));
    EXPECT_THAT(refusal(Heights{shape}, {.nodata = 0.5}), mentions("0.5", "16-bit signed"));
    EXPECT_THAT(refusal(Heights{shape}, {.nodata = NAN}), mentions("nan"));
    EXPECT_THAT(refusal(Image<float>{shape}, {.nodata = -1e300}), mentions("32-bit float"));
    EXPECT_THAT(refusal(Heights{.shape = shape, .mask = {0, 0, 0, 1}}, {}),
                mentions("mask", "8 samples", "has 4"));
    EXPECT_THAT(refusal(Heights{shape}, {.alpha = Alpha::weighted}), mentions("unsigned"));
    EXPECT_THAT(refusal(Image<std::int32_t>{shape}, {.radius = 32768}), mentions("32-bit integers", "32767"));

    Image<std::uint8_t> bytes{shape};
    const ImageView<const std::uint8_t> self_masked{bytes.samples, shape, 0, bytes.samples};
    EXPECT_THAT(message_of([&] { blur(Context{}, self_masked, bytes); }), mentions("overlaps", "mask"));
}

class MaskedBlur : public Blur {
protected:
    Heights masked_noise(const ImageShape& shape) {
        Heights image = noise<std::int16_t>(random, shape);
        image.mask = random_mask(random, shape.size(), 2);
        return image;
    }
};

INSTANTIATE_TEST_SUITE_P(Shaped, MaskedBlur, testing::Values(KernelShape::cpu, KernelShape::gpu), shape_name);

TEST_P(MaskedBlur, ACropKeepsItsPartOfTheMask) {
    for (const Border border : {Border::mirror, Border::wrap}) {
        Heights image = masked_noise({41, 30, 4});
        const Region region{3, 5, 31, 20};
        const BlurOptions options = shaped({.radius = 2, .border = border});
        const ImageView<std::int16_t> crop = ImageView<std::int16_t>(image).crop(region);
        const Heights expected = reference::blur(crop, options);
        for (std::size_t i = 0; i < crop.shape.row_length(); ++i)
            ASSERT_EQ(expected.mask.at(4 * 31 + i), image.mask.at(4 * (6 * 41 + 3) + i));

        Heights apart{crop.shape};
        blur(context, crop, apart, options);
        EXPECT_EQ(apart.samples, expected.samples);

        const DeviceImage<std::int16_t> on_device{.shape = image.shape,
                                                  .samples = context.upload(image.samples),
                                                  .mask = context.upload(image.mask)};
        blur(context, on_device.crop(region), on_device.crop(region), options);
        blur(context, crop, crop, options);
        EXPECT_EQ(reference::blur(crop, {.radius = 0}).samples, expected.samples);
        EXPECT_EQ(on_device.samples.download(), image.samples);
    }
}

TEST_P(MaskedBlur, TheMaskGoesThroughStripsWithItsRows) {
    for (const std::size_t channels : {4, 6}) {
        for (const Border border : {Border::mirror, Border::wrap}) {
            const Heights image = masked_noise({13, 37, channels});
            const std::size_t length = image.shape.row_length();
            const BlurOptions options = shaped({.radius = 2, .border = border});
            Heights result{image.shape};
            const StripTransfer<std::int16_t> transfer{
                .shape = image.shape,
                .read =
                    [&](std::size_t top, auto rows) {
                        std::copy_n(&image.samples[top * length], rows.shape.size(), rows.samples.begin());
                    },
                .take =
                    [&](const auto& strip) {
                        EXPECT_TRUE(compare_blur(strip, options).passed());
                        std::ranges::copy(strip.result.samples, &result.samples[strip.top * length]);
                    },
                .strip_bytes = 10 * length,
                .read_mask =
                    [&](std::size_t top, auto rows) {
                        std::copy_n(&image.mask[top * length], rows.shape.size(), rows.samples.begin());
                    }};
            blur_in_strips(context, transfer, options);

            for (std::size_t channel = 0; channel < channels; ++channel) {
                Heights plane{{13, 37, 1}, {}};
                std::vector<std::int16_t> blurred;
                for (std::size_t i = channel; i < image.samples.size(); i += channels) {
                    plane.samples.push_back(image.samples[i]);
                    plane.mask.push_back(image.mask[i]);
                    blurred.push_back(result.samples[i]);
                }
                EXPECT_EQ(blurred, reference::blur(plane, options).samples) << describe(image.shape, options);
            }
        }
    }
}

}  // namespace
}  // namespace clarion::test
