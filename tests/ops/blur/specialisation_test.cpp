// No radius waits for a compiler, and the result does not depend on which programs are built.

#include "ops/common/specialisation.hpp"

#include <cstring>
#include <thread>

#include "base/text.hpp"
#include "ops/blur/blur_fixture.hpp"
#include "ops/common/vendor.hpp"
#include "support/system.hpp"

namespace clarion::test {
namespace {

constexpr const char* policy = "CLARION_SPECIALISE";

// The other tests are of the kernels that a long job ends up with.
[[maybe_unused]] const bool specialised_by_default = [] {
    if (base::environment(policy).empty()) set_variable(policy, "always");
    return true;
}();

class Specialisation : public testing::Test {
protected:
    void SetUp() override {
        set_variable(policy, "");
        set_variable("CLARION_NO_CACHE", "1");
    }

    void TearDown() override {
        set_variable(policy, usual_policy);
        set_variable("CLARION_NO_CACHE", usual_caching);
    }

    [[nodiscard]] std::size_t builds() const { return context.setup_counts().programs_compiled; }

    template <class T>
    Image<T> blurred(const Image<T>& image, const BlurOptions& options) const {
        Image<T> result{image.shape};
        blur(context, image, result, options);
        const Comparison comparison = compare_blur(image, std::as_const(result), options);
        EXPECT_TRUE(comparison.passed()) << describe(image.shape, options) << ": " << comparison.summary;
        return result;
    }

    template <class T>
    void expect_no_build_for_another_radius(KernelShape shape, std::optional<double> nodata = {}) {
        if (shape == KernelShape::cpu && detail::is_llvmpipe(context.device()))
            return;  // It has one for each sum.
        const Image<T> image = noise<T>(random, {77, 90, 3});
        blurred(image, {.radius = 5, .kernel_shape = shape, .nodata = nodata});
        const std::size_t at_first = builds();
        for (const int radius : {0, 1, 8, 31, 32, 70, 128, 200, 2050, 20'000})
            blurred(image, {.radius = radius, .kernel_shape = shape, .nodata = nodata});
        EXPECT_EQ(builds(), at_first);
    }

    template <class T>
    void expect_same_bits(const Image<T>& image, BlurOptions options, std::initializer_list<int> radii) {
        options.kernel_shape = KernelShape::gpu;
        for (const int radius : radii) {
            options.radius = radius;
            options.radius_y = (radius + 6) % 32;
            set_variable(policy, "never");
            const Image<T> general = blurred(image, options);
            set_variable(policy, "always");
            const Image<T> special = blurred(image, options);
            EXPECT_EQ(
                std::memcmp(general.samples.data(), special.samples.data(), image.shape.size() * sizeof(T)),
                0)
                << describe(image.shape, options);
        }
    }

    std::string usual_policy = base::environment(policy);
    std::string usual_caching = base::environment("CLARION_NO_CACHE");
    Context context = Context::isolated(default_device());
    std::mt19937 random{3};
};

TEST_F(Specialisation, NoRadiusBuildsAnotherProgramOfBytes) {
    expect_no_build_for_another_radius<std::uint8_t>(KernelShape::cpu);
    expect_no_build_for_another_radius<std::uint8_t>(KernelShape::gpu);
}

TEST_F(Specialisation, NoRadiusBuildsAnotherProgramOfOtherSamples) {
    for (const KernelShape shape : {KernelShape::cpu, KernelShape::gpu}) {
        expect_no_build_for_another_radius<float>(shape);
        expect_no_build_for_another_radius<std::int16_t>(shape, 7);
    }
}

TEST_F(Specialisation, KeepsEveryBitOfFloats) {
    expect_same_bits(noise<float>(random, {301, 45, 3}), {}, {13});
}

TEST_F(Specialisation, KeepsEveryBitOfOtherFloats) {
    Image<float> image = noise<float>(random, {301, 45, 4});
    expect_same_bits(image, {.alpha = Alpha::weighted}, {1, 5});
    expect_same_bits(image, {.border = Border::shrink}, {3, 26});
    expect_same_bits(noise<float>(random, {301, 45, 1}, 1), {}, {0, 2, 31});
    if (context.device().fp64) expect_same_bits(noise<double>(random, {301, 45, 1}), {}, {9});
    image.mask = random_mask(random, image.shape.size(), 2);
    expect_same_bits(image, {.alpha = Alpha::weighted, .border = Border::zero}, {2});
    expect_same_bits(image, {.border = Border::zero}, {11});
}

TEST_F(Specialisation, IsBuiltInTheBackgroundOnceItIsWorthIt) {
    static constexpr std::string_view source = "kernel void answer(global int* x) { *x = ANSWER; }";
    const auto recipe = [](std::int64_t answer) { return detail::Recipe{{source}, {{"ANSWER", answer}}}; };
    const auto ask = [&](std::int64_t answer, std::uint64_t samples) {
        return detail::specialised_program(
            context, recipe(answer), [&] { return std::vector{recipe(0)}; }, samples);
    };
    EXPECT_TRUE(ask(1, 1)) << "the first use waits anyway";
    EXPECT_FALSE(ask(2, detail::samples_worth_a_build - 1));
    EXPECT_EQ(builds(), 2);
    EXPECT_FALSE(ask(2, 1));
    while (!ask(2, 1)) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    EXPECT_EQ(builds(), 3);

    set_variable(policy, "sometimes");
    EXPECT_THAT(message_of([&] { return ask(1, 1); }), mentions(policy, "sometimes", "always or never"));
}

}  // namespace
}  // namespace clarion::test
