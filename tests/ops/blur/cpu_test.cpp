// The limits at which the CPU-shaped kernels change their sums, their division or their blocks.

#include <fmt/core.h>

#include <clarion/blur.hpp>

#include <limits>
#include <random>

#include "ops/blur/cpu/plan.hpp"
#include "ops/blur/host_rows.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

class CpuBlur : public testing::Test {
protected:
    static constexpr std::array borders{Border::mirror, Border::reflect, Border::replicate,
                                        Border::wrap,   Border::zero,    Border::shrink};

    Context context;
    std::mt19937 random{11};

    static BlurOptions window(int radius_x, int radius_y, Border border = Border::mirror) {
        return {
            .kernel_shape = KernelShape::cpu, .border = border, .radius_x = radius_x, .radius_y = radius_y};
    }

    static detail::CpuBlurPlan plan_for(const Device& device, DType type, const ImageShape& shape,
                                        const BlurOptions& options) {
        return detail::plan_cpu_blur(device, detail::make_job(type, shape, shape.height, {}, options));
    }

    template <class T>
    Image<T> any_samples(const ImageShape& shape) {
        Image<T> image{shape};
        for (T& sample : image.samples) sample = static_cast<T>(random());
        return image;
    }

    /// The largest value, and at a share that grows along the image, one less: sums come close to their
    /// limit, and leave every remainder.
    template <class T>
    Image<T> nearly_white(const ImageShape& shape) {
        Image<T> image{shape};
        const std::size_t length = shape.row_length();
        for (std::size_t i = 0; i < shape.size(); ++i) {
            const bool darker = length / 4 + random() % (length / 2) < i % length;
            image.samples[i] = static_cast<T>(std::numeric_limits<T>::max() - (darker ? 1 : 0));
        }
        return image;
    }

    template <class T>
    Image<T> expect_right(const Image<T>& image, const BlurOptions& options) const {
        Image<T> result{image.shape};
        blur(context, image, result, options);
        const Comparison comparison = compare_blur(image, std::as_const(result), options);
        EXPECT_TRUE(comparison.passed()) << fmt::format(
            "{}x{}, radii {} and {}, border {}: {}", image.shape.width, image.shape.height, *options.radius_x,
            *options.radius_y, static_cast<int>(options.border), comparison.summary);
        return result;
    }

    /// Also checks the size of the sums, so that a test of a limit stays at that limit.
    template <class T>
    void expect_exact_in(int sum_bytes, BlurOptions options, Alpha alpha = Alpha::independent) {
        options.alpha = alpha;
        const ImageShape shape{70, 3, alpha == Alpha::weighted ? 4U : 3U};
        EXPECT_EQ(plan_for(context.device(), dtype_of<T>, shape, options).sum_bytes, sum_bytes)
            << *options.radius_x;
        const Image<T> white{shape, std::vector<T>(shape.size(), std::numeric_limits<T>::max())};
        for (const Rounding rounding : {Rounding::nearest, Rounding::down}) {
            options.rounding = rounding;
            expect_right(white, options);
            expect_right(nearly_white<T>(shape), options);
            expect_right(any_samples<T>(shape), options);
        }
    }
};

TEST_F(CpuBlur, IsExactOnBothSidesOfEachWiderSum) {
    expect_exact_in<std::uint8_t>(2, window(127, 0));
    expect_exact_in<std::uint8_t>(4, window(128, 0));
    expect_exact_in<std::uint8_t>(4, window(2049, 2049));
    expect_exact_in<std::uint8_t>(8, window(2050, 2050));
    expect_exact_in<std::uint16_t>(4, window(32767, 0));
    expect_exact_in<std::uint16_t>(8, window(32768, 0));
    expect_exact_in<std::uint8_t>(4, window(32960, 0), Alpha::weighted);
    expect_exact_in<std::uint8_t>(8, window(32961, 0), Alpha::weighted);
    expect_exact_in<std::uint16_t>(8, window(1, 0), Alpha::weighted);
}

TEST_F(CpuBlur, IsExactOnBothSidesOfTheLastSumsThatItDividesAsDoubles) {
    for (const int past : {0, 1}) {
        expect_exact_in<std::uint8_t>(8, window(524'287 + past, 524'287 + past));
        expect_exact_in<std::uint16_t>(8, window(32767 + past, 32767 + past));
        expect_exact_in<std::uint8_t>(8, window(131'071 + past, 131'071 + past), Alpha::weighted);
        expect_exact_in<std::uint16_t>(8, window(511 + past, 511 + past), Alpha::weighted);
    }
    expect_exact_in<std::uint16_t>(8, window(max_blur_radius, max_blur_radius));
    expect_exact_in<std::uint16_t>(8, window(32767, 32767), Alpha::weighted);
}

TEST_F(CpuBlur, FindsAnExactMultiplierForEveryArea) {
    // Rows that shrink give even areas, and powers of two.
    const auto bytes = nearly_white<std::uint8_t>({600, 4, 3});
    const auto words = nearly_white<std::uint16_t>({600, 4, 3});
    for (int radius = 0; radius <= 128; ++radius) {
        for (BlurOptions options : {window(radius, 0), window(radius, 1 + radius % 3, Border::shrink)}) {
            options.rounding = radius % 2 == 0 ? Rounding::nearest : Rounding::down;
            expect_right(bytes, options);
            expect_right(words, options);
        }
    }
}

TEST_F(CpuBlur, AddsTheRepeatsOfAWindowThatFoldsToThreePixels) {
    for (const Border border : borders) {
        for (const int radius : {1, 21, 23, 45}) {
            expect_right(any_samples<std::uint16_t>({11, 11, 3}), window(radius, radius, border));
            expect_right(any_samples<float>({11, 11, 3}), window(radius, radius, border));
        }
    }
}

TEST_F(CpuBlur, JoinsTheTilesOfWideImages) {
    const auto bytes = any_samples<std::uint8_t>({23'001, 2, 3});
    const auto floats = any_samples<float>({12'001, 2, 3});
    for (const Border border : borders) {
        for (const int radius : {1, 150}) {
            const BlurOptions options = window(radius, 2, border);
            EXPECT_EQ(plan_for(context.device(), dtype_of<std::uint8_t>, bytes.shape, options).tiling.tiles,
                      3);
            EXPECT_EQ(plan_for(context.device(), dtype_of<float>, floats.shape, options).tiling.tiles, 3);
            expect_right(bytes, options);
            expect_right(floats, options);
        }
    }
}

TEST_F(CpuBlur, TakesTallWindowsFromTotalsOfChunks) {
    const auto bytes = any_samples<std::uint8_t>({7, 450, 3});
    const auto floats = any_samples<float>({7, 450, 3});
    EXPECT_EQ(plan_for(context.device(), dtype_of<float>, floats.shape, window(1, 191)).table.chunks, 0);
    EXPECT_GT(plan_for(context.device(), dtype_of<float>, floats.shape, window(1, 192)).table.chunks, 0);
    for (const Border border : borders) {
        for (const int radius : {191, 192, 449, 450, 897, 901, 1500}) {
            expect_right(bytes, window(1, radius, border));
            expect_right(floats, window(1, radius, border));
        }
    }
}

TEST_F(CpuBlur, GivesTheSameFloatsForAnyRangeOfRows) {
    // Huge values cancel, so what is left shows the order of the additions.
    auto image = any_samples<float>({3, 1200, 3});
    for (std::size_t i = 0; i < image.samples.size(); i += 2 * image.shape.row_length())
        image.samples[i] = i / image.shape.row_length() % 4 == 0 ? 1e24F : -1e24F;
    for (const Border border : borders) {
        for (const int radius : {1, 2, 3, 4, 127, 128, 130, 191, 192, 330}) {
            const BlurOptions options = window(0, radius, border);
            const Image<float> whole = expect_right(image, options);
            const std::size_t top = random() % 1100;
            Image<float> part{{3, 1 + random() % 100, 3}};
            detail::blur_rows(context, image, part, {top, top}, options);
            const auto same_rows = ImageView<const float>(whole).rows(top, part.shape.height);
            EXPECT_TRUE(std::ranges::equal(part.samples, same_rows.samples.first(part.shape.size())))
                << "radius " << radius << ", from row " << top;
        }
    }
}

TEST_F(CpuBlur, PlansNoBufferLargerThanTheDeviceAllows) {
    Device device;
    device.max_allocation = 256U << 20U;
    for (int trial = 0; trial < 20'000; ++trial) {
        device.compute_units = 1U << random() % 8;
        const auto up_to = [&](std::size_t most) {
            return 1 + (random() % most >> random() % 2 * (random() % 27));
        };
        const auto type =
            std::array{dtype_of<std::uint8_t>, dtype_of<std::uint16_t>, dtype_of<float>}.at(random() % 3);
        const std::size_t channels = 1 + random() % 4;
        const std::size_t pixels = (device.max_allocation >> static_cast<unsigned>(type.scalar)) / channels;
        const std::size_t width = up_to(std::min<std::size_t>(pixels, 100'000'000));
        const ImageShape shape{width, std::min<std::size_t>(pixels / width, 100'000'000), channels};
        // A wider window may be left to the general kernels.
        const std::size_t widest = type == dtype_of<float> ? 100'000 : 500'000;
        const BlurOptions options =
            window(static_cast<int>(up_to(widest)), static_cast<int>(up_to(max_blur_radius)),
                   borders.at(random() % 6));
        const detail::CpuBlurPlan plan = plan_for(device, type, shape, options);
        ASSERT_LE(plan.workers * plan.scratch_per_worker * plan.sum_bytes, device.max_allocation) << trial;
        ASSERT_LE(plan.table.size() * plan.sum_bytes, device.max_allocation) << trial;
    }
}

}  // namespace
}  // namespace clarion::test
