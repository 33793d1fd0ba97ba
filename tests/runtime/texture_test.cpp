#include <clarion/context.hpp>

#include <numeric>

#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::FloatNear;

class Textures : public testing::Test {
protected:
    void SetUp() override {
        if (!context.device().images) GTEST_SKIP() << "no images";
    }

    [[nodiscard]] Program program() const {
        return context.build(R"(
            kernel void pick(read_only image1d_t line, read_only image1d_array_t lines, read_only image2d_t plane,
                             read_only image2d_array_t planes, read_only image3d_t solid, global float* out) {
                out[0] = read_imagef(line, 3).y;
                out[1] = read_imagef(lines, (int2)(3, 1)).y;
                out[2] = read_imagef(plane, (int2)(3, 1)).y;
                out[3] = read_imagef(planes, (int4)(3, 2, 1, 0)).y;
                out[4] = read_imagef(solid, (int4)(3, 1, 1, 0)).y;
            }
            kernel void sample(read_only image2d_t from, sampler_t how, float x, write_only image2d_t to) {
                write_imagef(to, (int2)0, read_imagef(from, how, (float2)(x, 0.5f)));
            })");
    }

    /// Each channel holds its own index.
    [[nodiscard]] Texture numbered(const TextureShape& shape) const {
        std::vector<float> channels(4 * shape.size());
        std::iota(channels.begin(), channels.end(), 0);
        Texture texture = context.texture(shape, floats);
        texture.write(channels);
        EXPECT_EQ(texture.download<float>(), channels);
        return texture;
    }

    const Context context;
    const PixelFormat floats = PixelFormat::of(dtype_of<cl_float4>);
};

TEST_F(Textures, OfEveryKindReachKernelsInTheHostsOrder) {
    const auto out = context.allocate<float>(5);
    program().kernel("pick")(Range{1}, numbered({4}), numbered({.width = 4, .layers = 2}), numbered({4, 3}),
                             numbered({.width = 4, .height = 3, .layers = 2}), numbered({4, 3, 2}), out);
    EXPECT_THAT(out.download(), ElementsAre(13, 29, 29, 93, 77));
}

TEST_F(Textures, AreSampledAcrossQueues) {
    using enum Sampler::Addressing;
    const Context uploads = context.new_queue();
    const Context downloads = context.new_queue();
    const Texture from =
        context.texture({2, 1}, PixelFormat::normalised(dtype_of<cl_uchar4>), Access::read_only);
    const Texture to = context.texture({1, 1}, floats, Access::write_only);
    const auto pixels = context.pinned<cl_uchar>(8);
    const auto result = context.pinned<float>(4);
    std::ranges::copy(std::array{51, 0, 0, 255, 255, 0, 0, 255}, pixels.host().begin());
    uploads.copy(pixels, from);
    const auto red_at = [&](float x, const Sampler& sampler) {
        program().kernel("sample").submit(Range{1}, from, sampler, x, to);
        downloads.copy(to, result);
        return result.host()[0];
    };
    EXPECT_THAT(red_at(1, {.filter = Sampler::Filter::linear}), FloatNear(0.6F, 0.01F));
    EXPECT_THAT(red_at(7, {}), FloatNear(1, 1e-6F));
    EXPECT_THAT(red_at(7, {.addressing = clamp}), FloatNear(0, 1e-6F));
    EXPECT_THAT(red_at(1.25, {.addressing = repeat, .normalised_coordinates = true}), FloatNear(0.2F, 1e-6F));
    EXPECT_THAT(red_at(1.25, {.addressing = mirrored_repeat, .normalised_coordinates = true}),
                FloatNear(1, 1e-6F));
}

TEST_F(Textures, AreCopiedToAndFromAnySlice) {
    const Texture texture = numbered({1, 1});
    const auto line = context.upload(std::vector<float>(9, -1));
    context.copy(texture, line.slice(4, 4));
    context.copy(line.slice(5, 4), texture);
    context.copy(texture, line.slice(1, 4));
    EXPECT_THAT(line.download(), ElementsAre(-1, 1, 2, 3, -1, 1, 2, 3, -1));

    for (const TextureShape& shape : {TextureShape{3, 2, 2}, {3, 2, 0, 2}, {3, 0, 0, 2}}) {
        const Texture source = numbered(shape);
        const Texture target = context.texture(shape, floats);
        const auto between = context.allocate<float>(4 * shape.size());
        context.copy(source, between);
        context.copy(between, target);
        EXPECT_EQ(between.download(), source.download<float>()) << shape.kernel_type();
        EXPECT_EQ(target.download<float>(), source.download<float>()) << shape.kernel_type();
    }
}

TEST_F(Textures, AreCheckedAsArgumentsAlsoOfALoadedProgram) {
    const Texture plane = context.texture({2, 2}, floats);
    const Texture other = context.texture({2, 2}, floats);
    for (const Program& each : {program(), context.load(program().binary())}) {
        const Kernel sample = each.kernel("sample");
        EXPECT_TRUE(sample.fully_checked());
        const auto refusal = [&](const Argument& from, const Argument& how, const Argument& to) {
            return message_of([&] { sample.launch(Range{1}, std::array<Argument, 4>{from, how, 0.0F, to}); });
        };
        EXPECT_THAT(refusal(context.allocate<float>(4), Sampler{}, plane),
                    mentions("'from' is read_only image2d_t", "a buffer of float", "pass a Texture"));
        EXPECT_THAT(refusal(plane, plane, other), mentions("'how'", "got a Texture", "pass a Sampler"));
        EXPECT_THAT(refusal(context.texture({2, 2, 2}, floats), Sampler{}, plane),
                    mentions("'from'", "an image3d_t of 2x2x2"));
        EXPECT_THAT(refusal(plane, Sampler{}, context.texture({2, 2}, floats, Access::read_only)),
                    mentions("'to' is write_only", "made read_only"));
        EXPECT_THAT(refusal(plane, Sampler{}, plane), mentions("'to'", "same texture as 'from'"));
        EXPECT_THAT(refusal(plane, Sampler{.addressing = Sampler::Addressing::repeat}, other),
                    mentions("'how'", "normalised"));
        EXPECT_THAT(refusal(Texture(), Sampler{}, plane), mentions("never made"));
        EXPECT_THAT(refusal(Context::isolated(context.device()).texture({2, 2}, floats), Sampler{}, plane),
                    mentions("another Context"));
    }
}

TEST_F(Textures, RefuseWhatTheDeviceOrTheImageCannotHold) {
    const auto refusal = [&](const TextureShape& shape, const PixelFormat& format) {
        return message_of([&] { return context.texture(shape, format); });
    };
    EXPECT_THAT(context.pixel_formats({1, 1}), Contains(floats));
    EXPECT_THAT(refusal({2, 2}, {CL_sRGB, CL_FLOAT}), mentions("lacks that format", "CL_RGBA of CL_FLOAT"));
    EXPECT_THAT(refusal({2, 1U << 30U}, floats), mentions("height may be up to"));
    EXPECT_THAT(refusal({0, 2}, floats), mentions("empty"));
    EXPECT_THAT(refusal({2, 2, 2, 2}, floats), mentions("no layers"));
    EXPECT_THAT(message_of([] { return PixelFormat::of(dtype_of<std::array<float, 3>>); }),
                mentions("add a fourth"));
    EXPECT_THAT(message_of([] { return PixelFormat::of(dtype_of<double>); }), mentions("32 bits", "float64"));
    EXPECT_THAT(message_of([] { return PixelFormat::normalised(dtype_of<float>); }),
                mentions("8 or 16 bits"));

    const Texture texture = context.texture({2, 2}, floats);
    EXPECT_THAT(message_of([&] { texture.write(std::vector<float>(4)); }), mentions("64 bytes", "got 16"));
    EXPECT_THAT(message_of([&] { return texture.download<int>(); }), mentions("float32", "int32"));
}

}  // namespace
}  // namespace clarion::test
