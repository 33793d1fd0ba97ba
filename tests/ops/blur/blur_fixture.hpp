#pragma once

#include <fmt/core.h>

#include <clarion/blur.hpp>

#include <cmath>
#include <random>

#include "support/support.hpp"

namespace clarion::test {

inline constexpr std::array all_borders{Border::mirror, Border::reflect, Border::replicate,
                                        Border::wrap,   Border::zero,    Border::shrink};

/// Noise, with `extreme` of every 8 samples at the type's largest value so that sums reach their limits.
template <class T = std::uint8_t>
Image<T> noise(std::mt19937& random, const ImageShape& shape, std::size_t extreme = 0) {
    Image<T> image{shape};
    for (T& sample : image.samples) {
        sample = std::is_integral_v<T> ? static_cast<T>(random())
                                       : static_cast<T>(static_cast<double>(random()) / 1e9);
        if (random() % 8 < extreme) sample = std::numeric_limits<T>::max();
    }
    return image;
}

/// Hides `hidden` of every 8 samples, with any byte but 0.
inline std::vector<std::uint8_t> random_mask(std::mt19937& random, std::size_t size, std::size_t hidden) {
    std::vector<std::uint8_t> mask(size);
    for (std::uint8_t& byte : mask)
        byte = random() % 8 < hidden ? static_cast<std::uint8_t>(1U << random() % 8) : 0;
    return mask;
}

template <class T>
inline constexpr bool takes_weighted_alpha =
    std::is_floating_point_v<T> || (std::is_unsigned_v<T> && sizeof(T) < 4);

inline std::string describe(const ImageShape& shape, const BlurOptions& options) {
    return fmt::format("{}x{}x{}, radii {} and {}, border {}, alpha {}, nodata {}", shape.width, shape.height,
                       shape.channels, options.radius_x.value_or(options.radius),
                       options.radius_y.value_or(options.radius), static_cast<int>(options.border),
                       static_cast<int>(options.alpha),
                       options.nodata ? fmt::format("{}", *options.nodata) : "none");
}

inline std::string shape_name(const testing::TestParamInfo<KernelShape>& shape) {
    return shape.param == KernelShape::cpu ? "ForCpu" : "ForGpu";
}

/// Runs each test with the kernels of each shape. --gtest_random_seed draws other jobs.
class Blur : public testing::TestWithParam<KernelShape> {
protected:
    Context context;
    std::mt19937 random{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};

    [[nodiscard]] static BlurOptions shaped(BlurOptions options) {
        options.kernel_shape = GetParam();
        return options;
    }

    template <class T>
    static void expect_blur_of(const Image<T>& input, ImageView<const std::type_identity_t<T>> result,
                               const BlurOptions& options) {
        const Comparison comparison = compare_blur(input, result, options);
        EXPECT_TRUE(comparison.passed())
            << sizeof(T) << "-byte samples, " << describe(input.shape, options) << ": " << comparison.summary;
    }

    template <class T>
    void expect_right(const Image<T>& image, const BlurOptions& options) const {
        Image<T> output{image.shape, std::vector<T>(image.shape.size(), 99)};
        blur(context, image, output, shaped(options));
        expect_blur_of(image, output, options);
    }
};

}  // namespace clarion::test
