#include <cfloat>
#include <thread>

#include "ops/blur/blur_fixture.hpp"
#include "ops/common/vendor.hpp"
#include "support/system.hpp"

namespace clarion::test {
namespace {

using Bytes = Image<std::uint8_t>;
using testing::Each;
using testing::ElementsAre;

INSTANTIATE_TEST_SUITE_P(Shaped, Blur, testing::Values(KernelShape::cpu, KernelShape::gpu), shape_name);

TEST_P(Blur, HoldsAtTheLimitsOfItsSums) {
    for (const unsigned extreme : {7, 8}) {
        for (const int radius : {128, 129}) {
            expect_right(noise(random, {160, 130, 3}, extreme), {.radius = 127, .radius_y = radius});
            expect_right(noise<std::uint16_t>(random, {160, 130, 1}, extreme),
                         {.radius = 127, .radius_y = radius});
        }
        for (const int radius : {2049, 2050, max_blur_radius})
            expect_right(noise(random, {1500, 3, 3}, extreme), {.radius = radius});
        expect_right(noise<std::uint16_t>(random, {30, 3, 2}, extreme),
                     {.radius = 32767, .alpha = Alpha::weighted});
    }
}

// Equal terms round the same way again and again, so a flat image is the hardest on a float sum.
TEST_P(Blur, KeepsAFlatFloatImageFlat) {
    for (const int radius : {31, 200}) {
        for (const float value : {0.1F, 1.9999999F, 0.33333334F, 1.0000001F, FLT_MIN, FLT_MAX, -FLT_MAX}) {
            const Image<float> image{{210, 210, 1}, std::vector<float>(44100, value)};
            Image<float> output{image.shape};
            blur(context, image, output, shaped({.radius = radius}));
            const Comparison result = compare(output.samples, image.samples, {.relative = 1e-6});
            EXPECT_TRUE(result.passed()) << value << " at radius " << radius << ": " << result.summary;
        }
    }
}

TEST_P(Blur, KeepsToACropOfALargerImage) {
    const Region from{7, 2, 37, 21};
    const Region to{1, 5, 37, 21};
    const Bytes canvas = noise(random, {50, 30, 3});
    const auto view = ImageView<const std::uint8_t>(canvas).crop(from);
    const Bytes blurred = reference::blur(view, {.radius = 9});
    Bytes expected = canvas;
    for (std::size_t y = 0; y < to.height; ++y)
        std::copy_n(&blurred.samples[y * 111], 111, &expected.samples[((to.top + y) * 50 + to.left) * 3]);

    Bytes target = canvas;
    blur(context, view, ImageView<std::uint8_t>(target).crop(to), shaped({.radius = 9}));
    EXPECT_EQ(target.samples, expected.samples);

    // The two crops overlap.
    const DeviceImage<std::uint8_t> on_device{canvas.shape, context.upload(canvas.samples)};
    blur(context, on_device.crop(from), on_device.crop(to), shaped({.radius = 9}));
    EXPECT_EQ(on_device.samples.download(), expected.samples);
}

TEST_P(Blur, ReadsNothingBetweenRows) {
    if (context.device().type != DeviceType::cpu) GTEST_SKIP() << "only a CPU reads memory where it lies";
    const std::size_t page = Pages::page_size();
    const Bytes image = noise(random, {101, 12, 3});
    const std::size_t size = 2 * page * (image.shape.height + 1);
    const Pages memory(size);
    std::uint8_t* const pages = memory.data();
    for (const std::size_t first : {page, 2 * page - 303}) {
        for (std::size_t y = 0; y < image.shape.height; ++y) {
            memory.open((2 * y + 1) * page, page, /*to_write=*/true);
            std::copy_n(&image.samples[y * 303], 303, pages + first + 2 * y * page);
        }
        const DeviceImage<std::uint8_t> input{image.shape, context.borrow(std::span(pages, size)), 2 * page,
                                              first};
        const DeviceImage<std::uint8_t> output{image.shape,
                                               context.allocate<std::uint8_t>(image.shape.size())};
        for (const Border border : {Border::mirror, Border::wrap, Border::zero}) {
            blur(context, input, output, shaped({.radius = 9, .border = border}));
            expect_blur_of(image, Bytes{image.shape, output.samples.download()},
                           {.radius = 9, .border = border});
        }
    }
}

TEST_P(Blur, WorksInPlace) {
    const Bytes image = noise(random, {50, 40, 3});
    const DeviceImage<std::uint8_t> on_device{image.shape, context.upload(image.samples)};
    Bytes on_host = image;
    blur(context, on_device, on_device, shaped({.radius = 9}));
    blur(context, on_host, on_host, shaped({.radius = 9}));
    expect_blur_of(image, Bytes{image.shape, on_device.samples.download()}, {.radius = 9});
    expect_blur_of(image, on_host, {.radius = 9});
}

Context with_largest_allocation(std::size_t bytes) {
    Device device = default_device();
    device.max_allocation = bytes;
    return Context::isolated(device);
}

TEST_P(Blur, GoesThroughInStripsWhereTheImageDoesNotFit) {
    context = with_largest_allocation(150'000);
    const Bytes image = noise(random, {301, 700, 3});
    for (const Border border :
         {Border::mirror, Border::reflect, Border::replicate, Border::wrap, Border::zero}) {
        // At the last radius a strip is shorter than the window's reach.
        for (const int radius_y : {0, 9, 70}) {
            const BlurOptions options = shaped({.radius = 9, .border = border, .radius_y = radius_y});
            const Bytes expected = reference::blur(image, options);
            Bytes result{image.shape};
            blur(context, image, result, options);
            EXPECT_EQ(result.samples, expected.samples) << describe(image.shape, options);
            result = image;
            blur(context, result, result, options);
            EXPECT_EQ(result.samples, expected.samples) << "in place, " << describe(image.shape, options);
        }
    }
    Bytes output{image.shape};
    EXPECT_THAT(message_of<ArgumentError>([&] { blur(context, image, output, shaped({.radius = 100})); }),
                mentions("201 rows", "150000", "smaller radius"));
}

TEST_P(Blur, GivesTheSameFloatsInStrips) {
    const Context small = with_largest_allocation(2'000'000);
    Image<float> image = noise<float>(random, {300, 2500, 1});
    for (float& sample : image.samples) sample *= std::exp2(static_cast<float>(random() % 40));
    for (const int radius : {31, 200}) {
        const BlurOptions options = shaped({.radius = radius, .border = Border::wrap});
        Image<float> whole{image.shape};
        Image<float> in_strips{image.shape};
        blur(context, image, whole, options);
        blur(small, image, in_strips, options);
        EXPECT_TRUE(compare(in_strips.samples, whole.samples).passed()) << radius;
    }
}

TEST_P(Blur, SetsUpOnlyForTheFirstFrame) {
    context = Context::isolated(default_device());
    const auto setup = [&] {
        const SetupCounts counts = context.setup_counts();
        return std::array{counts.programs_compiled + counts.programs_loaded, counts.buffers_allocated};
    };
    expect_right(noise(random, {50, 40, 3}), {.radius = 9});
    const auto after_first = setup();
    EXPECT_EQ(after_first[0], detail::is_llvmpipe(context.device()) ? 2 : 1);  // It is probed for long loops.
    for (int frame = 0; frame < 3; ++frame) expect_right(noise(random, {50, 40, 3}), {.radius = 9});
    EXPECT_EQ(setup(), after_first);
}

TEST_P(Blur, ServesSeveralThreads) {
    std::vector<std::jthread> threads;
    threads.reserve(3);
    for (std::size_t thread = 0; thread < 3; ++thread) {
        threads.emplace_back([this, image = noise(random, {41 + 20 * thread, 30, 3})] {
            for (int frame = 0; frame < 20; ++frame) expect_right(image, {.radius = 9});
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
    EXPECT_THAT(refusal(input, {.radius_y = -2}), mentions("y radius", "-2"));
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
    EXPECT_THAT(message_of([&] {
                    return short_buffer.crop({2, 0, 3, 1});
                }),
                mentions("3x1", "(2, 0)", "4x4"));
    Image<std::int8_t> signed_output{input.shape};
    EXPECT_THAT(message_of([&] { blur(context, input, signed_output); }),
                mentions("holds uint8", "output int8"));
    Image<std::int64_t> longs{input.shape};
    EXPECT_THAT(message_of([&] { blur(context, longs, longs); }), mentions("32 bits", "int64"));
    const AnyDeviceImage floats{input.shape, context.allocate(dtype_of<float>, {48})};
    EXPECT_THAT(message_of([&] { blur(context, floats, short_buffer); }),
                mentions("holds float32", "output uint8"));
    Image<std::uint16_t> deep{{4, 4, 2}};
    EXPECT_THAT(message_of([&] { blur(context, deep, deep, {.radius = 32768, .alpha = Alpha::weighted}); }),
                mentions("32767", "65537x65537"));
}

}  // namespace
}  // namespace clarion::test
