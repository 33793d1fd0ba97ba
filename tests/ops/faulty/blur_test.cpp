#include "ops/blur/blur_fixture.hpp"
#include "ops/faulty/faulty_test.hpp"

namespace clarion::test {
namespace {

class BlurOnAFaultyDriver : public OnAFaultyDriver {
protected:
    template <class T>
    std::string refusal_of(const ImageShape& shape, const BlurOptions& options) {
        Image<T> image = noise<T>(random, shape);
        const Image<T> before = image;
        std::string message = message_of([&] { blur(context, image, image, options); });
        EXPECT_EQ(image.samples, before.samples);
        return message;
    }

    std::mt19937 random{1};
};

// The real jobs here are too small to show these faults.
TEST_F(BlurOnAFaultyDriver, RefusesWhereTheCpuKernelGoesWrong) {
    const Miscompiling driver(context, "before + changes;", "before - changes;");
    EXPECT_THAT(refusal_of<std::uint8_t>({3, 3, 1}, {.kernel_shape = KernelShape::cpu}),
                refuses("the mean filter"));
}

TEST_F(BlurOnAFaultyDriver, RefusesWhereTheTableOfATallWindowGoesWrong) {
    if (!context.device().fp64) GTEST_SKIP() << "the CPU-shaped kernels need double precision for floats";
    const Miscompiling driver(context, "top, top + table->chunk_height);", "top, top + 4);");
    EXPECT_THAT(refusal_of<float>({3, 3, 1}, {.kernel_shape = KernelShape::cpu}), refuses("the mean filter"));
}

TEST_F(BlurOnAFaultyDriver, RefusesWhereTheGpuKernelsGoWrong) {
    const BlurOptions options{.kernel_shape = KernelShape::gpu};
    {
        const Miscompiling driver(context, "warp < item / WARP_SIZE ? total : 0", "0");
        EXPECT_THAT(refusal_of<std::uint8_t>({3, 3, 1}, options), refuses("the mean filter"));
    }
    const Miscompiling driver(context, "% tiles_across * TILE_WIDTH", "% tiles_across");
    EXPECT_THAT(refusal_of<float>({3, 3, 1}, options), refuses("the mean filter"));
}

TEST_F(BlurOnAFaultyDriver, RefusesWhereTheTwoPassesGoWrong) {
    const Miscompiling driver(context, "chunk + 1, chunk + length / RUN", "chunk + 2, chunk + length / RUN");
    EXPECT_THAT(refusal_of<std::uint8_t>({1, 1, 1}, {.kernel_shape = KernelShape::gpu}),
                refuses("the mean filter"));
}

TEST_F(BlurOnAFaultyDriver, KeepsWithinTheKernelsOwnGroupLimit) {
    const Faulty driver(context, Fault::small_groups);
    const auto expect_right = [&]<class T>(const Image<T>& image) {
        const BlurOptions options{.radius = 2, .kernel_shape = KernelShape::gpu};
        Image<T> result{image.shape};
        blur(context, image, result, options);
        EXPECT_TRUE(compare_blur(image, result, options).passed());
    };
    expect_right(noise<std::uint8_t>(random, {70, 40, 3}));
    expect_right(noise<float>(random, {70, 40, 4}));
}

}  // namespace
}  // namespace clarion::test
