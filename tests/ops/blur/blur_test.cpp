#include <fmt/core.h>

#include <clarion/blur.hpp>
#include <clarion/validate.hpp>

#include <random>
#include <thread>

#include "support/support.hpp"

namespace clarion::test {
namespace {

using Bytes = Image<std::uint8_t>;
using testing::Each;
using testing::ElementsAre;

/// Noise, with `bright` of every 8 samples at 255 so that sums reach their limits.
Bytes noise(std::mt19937& random, const ImageShape& shape, std::size_t bright = 0) {
    Bytes image{shape};
    for (auto& sample : image.samples)
        sample = static_cast<std::uint8_t>(random() % 8 < bright ? 255 : random());
    return image;
}

/// The definition, one window at a time.
Bytes by_definition(const Bytes& image, const BlurOptions& options) {
    const auto mirror = [](long i, std::size_t size) {
        const long last = static_cast<long>(size) - 1;
        while (last > 0 && (i < 0 || i > last)) i = i < 0 ? -i : 2 * last - i;
        return last > 0 ? i : 0;
    };
    const auto [width, height, channels] = image.shape;
    Bytes result{image.shape};
    for (std::size_t i = 0; i < result.samples.size(); ++i) {
        const std::size_t channel = i % channels;
        double sum = 0;
        double weights = 0;
        for (long dy = -options.radius; dy <= options.radius; ++dy) {
            for (long dx = -options.radius; dx <= options.radius; ++dx) {
                const long y = mirror(static_cast<long>(i / channels / width) + dy, height);
                const long x = mirror(static_cast<long>(i / channels % width) + dx, width);
                const auto* pixel = &image.samples[(y * width + x) * channels];
                const double weight =
                    options.alpha == Alpha::weighted && channel != channels - 1 ? pixel[channels - 1] : 1;
                sum += weight * pixel[channel];
                weights += weight;
            }
        }
        const double half = options.rounding == Rounding::nearest ? 0.5 : 0;
        result.samples[i] = static_cast<std::uint8_t>(weights > 0 ? sum / weights + half : 0);
    }
    return result;
}

Rounding any_rounding(std::mt19937& random) {
    return random() % 2 == 0 ? Rounding::nearest : Rounding::down;
}

TEST(BlurReference, FollowsTheDefinition) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; ++trial) {
        Bytes image = noise(random, {1 + random() % 7, 1 + random() % 7, 1 + random() % 4});
        for (auto& sample : image.samples) sample = trial % 3 == 0 ? sample % 2 : sample;
        const BlurOptions options{
            .radius = static_cast<int>(random() % (trial % 2 == 0 ? 3 : 16)),
            .alpha = image.shape.channels % 2 == 0 && trial % 4 < 2 ? Alpha::weighted : Alpha::independent,
            .rounding = any_rounding(random)};
        ASSERT_EQ(reference::blur(image, options).samples, by_definition(image, options).samples) << trial;
    }
}

class Blur : public testing::TestWithParam<KernelShape> {
protected:
    Context context;
    std::mt19937 random{2};

    void expect_exact(const Bytes& image, BlurOptions options) const {
        options.kernel_shape = GetParam();
        Bytes output{image.shape, std::vector<std::uint8_t>(image.shape.size(), 99)};
        blur(context, image, output, options);
        const Comparison result = compare(output.samples, reference::blur(image, options).samples);
        EXPECT_TRUE(result.passed()) << fmt::format("{}x{}x{}, radius {}: {}", image.shape.width,
                                                    image.shape.height, image.shape.channels, options.radius,
                                                    result.summary);
    }

    void expect_exact_on_device(const Bytes& image, BlurOptions options) const {
        options.kernel_shape = GetParam();
        const DeviceImage<std::uint8_t> output{image.shape,
                                               context.allocate<std::uint8_t>(image.shape.size())};
        output.samples.fill(99);
        blur(context, {image.shape, context.upload(image.samples)}, output, options);
        const Comparison result = compare(output.samples.download(), reference::blur(image, options).samples);
        EXPECT_TRUE(result.passed()) << "radius " << options.radius << ": " << result.summary;
    }
};

INSTANTIATE_TEST_SUITE_P(Shaped, Blur, testing::Values(KernelShape::cpu, KernelShape::gpu),
                         [](const auto& shape) {
                             return shape.param == KernelShape::cpu ? "ForCpu" : "ForGpu";
                         });

TEST_P(Blur, IsExactAtRandomSizesAndRadii) {
    for (std::size_t trial = 0; trial < 120; ++trial) {
        const std::size_t channels = 1 + trial % 4;
        // The GPU-shaped kernel is built for each radius, which takes PoCL seconds.
        const int radius =
            8 + static_cast<int>(GetParam() == KernelShape::gpu ? 5 * channels : random() % 24);
        const std::size_t longest = trial % 5 == 0 ? 9000 / channels : 60;
        const Bytes image =
            noise(random, {1 + random() % longest, 1 + random() % 70, channels}, random() % 8);
        expect_exact(image, {.radius = radius, .rounding = any_rounding(random)});
    }
}

TEST_P(Blur, IsExactAtSmallRadii) {
    for (const auto& [radius, channels] : {std::pair{0, 3U}, {1, 3U}, {2, 1U}, {5, 4U}, {7, 2U}}) {
        for (const std::size_t width : {1, 2, 3, 6, 9, 17, 1371}) {
            const Bytes image = noise(random, {width, 1 + random() % 20, channels}, random() % 9);
            expect_exact(image, {.radius = radius, .rounding = any_rounding(random)});
        }
    }
}

TEST_P(Blur, IsExactOnAlignedRows) {
    for (const int radius : {1, 31, 32, 127}) {
        expect_exact_on_device(noise(random, {2752, 130, 3}, 4), {.radius = radius});
        expect_exact_on_device(noise(random, {128, 128, 3}), {.radius = radius});
    }
    expect_exact_on_device(noise(random, {2048, 130, 4}, 7), {.radius = 127});
}

TEST_P(Blur, HoldsAtTheLimitsOfEachKernelsSums) {
    for (const unsigned bright : {7, 8}) {
        for (const int radius : {127, 128})
            expect_exact_on_device(noise(random, {160, 129, 3}, bright), {.radius = radius});
        for (const int radius : {1447, 1448, 2100, max_blur_radius})
            expect_exact(noise(random, {1500, 3, 1}, bright), {.radius = radius});
    }
}

TEST_P(Blur, WeighsByAlpha) {
    for (std::size_t trial = 0; trial < 30; ++trial) {
        Bytes image = noise(random, {1 + random() % 200, 1 + random() % 30, trial % 2 == 0 ? 2U : 4U});
        for (auto& sample : image.samples) sample = random() % 4 < trial % 5 ? 0 : sample;
        const int radius = trial == 0 ? max_blur_radius : static_cast<int>(random() % (trial < 20 ? 4 : 300));
        expect_exact(image, {.radius = radius, .alpha = Alpha::weighted, .rounding = any_rounding(random)});
    }
    // More rows than one block of sums holds.
    expect_exact(noise(random, {2000, GetParam() == KernelShape::gpu ? 1100U : 300U, 4}),
                 {.radius = 3, .alpha = Alpha::weighted});
}

TEST_P(Blur, KeepsToAViewInsideALargerImage) {
    const ImageShape shape{37, 21, 3};
    const std::size_t stride = 150;
    const Bytes canvas = noise(random, {stride, 30, 1});
    Bytes target = noise(random, canvas.shape);
    Bytes expected = target;
    const ImageView<const std::uint8_t> view{std::span(canvas.samples).subspan(2 * stride + 7), shape,
                                             stride};
    const Bytes blurred = reference::blur(view, {.radius = 9});
    for (std::size_t i = 0; i < shape.size(); ++i)
        expected.samples[5 + i / 111 * stride + i % 111] = blurred.samples[i];
    blur(context, view, {std::span(target.samples).subspan(5), shape, stride},
         {.radius = 9, .kernel_shape = GetParam()});
    EXPECT_EQ(target.samples, expected.samples);
}

TEST_P(Blur, WorksInPlace) {
    Bytes image = noise(random, {50, 40, 3});
    const BlurOptions options{.radius = 9, .kernel_shape = GetParam()};
    const Bytes expected = reference::blur(image, options);
    const DeviceImage<std::uint8_t> on_device{image.shape, context.upload(image.samples)};
    blur(context, on_device, on_device, options);
    blur(context, image, image, options);
    EXPECT_EQ(on_device.samples.download(), expected.samples);
    EXPECT_EQ(image.samples, expected.samples);
}

TEST_P(Blur, SetsUpOnlyForTheFirstFrame) {
    context = Context::isolated(default_device());
    const auto setup = [&] {
        const SetupCounts counts = context.setup_counts();
        return std::array{counts.programs_compiled + counts.programs_loaded, counts.buffers_allocated};
    };
    expect_exact(noise(random, {50, 40, 3}), {.radius = 9});
    const auto after_first = setup();
    EXPECT_EQ(after_first[0], 1);
    for (int frame = 0; frame < 3; ++frame) expect_exact(noise(random, {50, 40, 3}), {.radius = 9});
    EXPECT_EQ(setup(), after_first);
}

TEST_P(Blur, ServesSeveralThreads) {
    std::vector<std::jthread> threads;
    for (std::size_t thread = 0; thread < 3; ++thread) {
        threads.emplace_back([this, image = noise(random, {41 + 20 * thread, 30, 3})] {
            for (int frame = 0; frame < 20; ++frame) expect_exact(image, {.radius = 9});
        });
    }
}

TEST(BlurByHand, MirrorsWithoutRepeatingTheEdgeAndRoundsOnce) {
    const Bytes row{{4, 1, 1}, {10, 20, 40, 85}};
    Bytes out{row.shape};
    blur(Context(), row, out);
    EXPECT_THAT(out.samples, ElementsAre(17, 23, 48, 55));
    blur(Context(), row, out, {.rounding = Rounding::down});
    EXPECT_THAT(out.samples, ElementsAre(16, 23, 48, 55));
}

TEST(BlurRefusals, NameTheCauseAndLeaveTheOutput) {
    const Context context;
    const Bytes input{{4, 4, 3}};
    Bytes output{input.shape, std::vector<std::uint8_t>(48, 9)};
    const auto refusal = [&](ImageView<const std::uint8_t> view, const BlurOptions& options = {}) {
        return message_of<ArgumentError>([&] { blur(context, view, output, options); });
    };
    EXPECT_THAT(refusal(input, {.radius = -1}), mentions("radius", "-1"));
    EXPECT_THAT(refusal(input, {.radius = max_blur_radius + 1}), mentions("1000000"));
    EXPECT_THAT(refusal(input, {.alpha = Alpha::weighted}), mentions("2 or 4 channels"));
    EXPECT_THAT(refusal({input.samples, {4, 3, 3}}), mentions("4x3x3", "4x4x3"));
    EXPECT_THAT(refusal({input.samples, {2, 2, 5}}), mentions("1 to 4 channels"));
    EXPECT_THAT(refusal({input.samples, {SIZE_MAX / 2, 2, 1}}), mentions("limit"));
    EXPECT_THAT(refusal({input.samples, input.shape, 11}), mentions("stride of 11"));
    EXPECT_THAT(refusal({input.samples, input.shape, 13}), mentions("48 samples, too few"));
    EXPECT_THAT(output.samples, Each(9));
    const DeviceImage<std::uint8_t> short_buffer{input.shape, context.allocate<std::uint8_t>(47)};
    EXPECT_THAT(message_of([&] { blur(context, short_buffer, short_buffer); }),
                mentions("47 samples", "takes 48"));
}

}  // namespace
}  // namespace clarion::test
