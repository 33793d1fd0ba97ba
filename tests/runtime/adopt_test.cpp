// Configured unlike the library's own copy, as a user's may be.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <clarion/context.hpp>

#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;

constexpr auto source =
    "typedef float real; kernel void add(global real* x, real term) { x[get_global_id(0)] += term * N; }";

class Adopt : public testing::Test {
protected:
    cl::Device device{default_device().handle, true};
    cl::Context own_context{device};
    cl::CommandQueue own_queue{own_context, device};
    Context context = Context::adopt(own_queue());
};

TEST_F(Adopt, GivesCheckedLaunchesToOtherCodesObjects) {
    const cl::Program own_program(own_context, source);
    own_program.build("-DN=2");
    std::vector values{1.0F, 2.0F};
    const cl::Buffer own_buffer(own_queue, values.begin(), values.end(), false);

    const Kernel add = context.adopt_program(own_program()).kernel("add");
    const auto x = context.adopt_buffer<float>(own_buffer());
    EXPECT_THAT(message_of([&] { add(Range{x.size()}, x, 5); }), mentions("'term'", "pass a float"));
    add(Range{x.size()}, x, 5.0F);
    const Event done = add(Range{1}, own_buffer(), 1.0F);
    cl::copy(own_queue, own_buffer, values.begin(), values.end());
    EXPECT_THAT(values, ElementsAre(13, 12));
    EXPECT_THAT(message_of([&] { return done.elapsed(); }), mentions("CL_QUEUE_PROFILING_ENABLE"));
}

TEST_F(Adopt, ChecksAProgramThatCameFromABinary) {
    const Program loaded = context.load(context.build("kernel void k(global float* x) {}").binary());
    EXPECT_EQ(context.adopt_program(loaded.handle()).kernel("k").signature(), "k(global float* x)");
}

TEST_F(Adopt, GivesBackEveryReferenceItTook) {
    const cl::Buffer own_buffer(own_context, CL_MEM_READ_WRITE, 16);
    const cl::CommandQueue other_queue(own_context, device);
    const cl_uint queue_references = other_queue.getInfo<CL_QUEUE_REFERENCE_COUNT>();
    {
        const auto adopted = Context::adopt(other_queue()).adopt_buffer<int>(own_buffer());
        EXPECT_EQ(own_buffer.getInfo<CL_MEM_REFERENCE_COUNT>(), 2);
    }
    EXPECT_EQ(own_buffer.getInfo<CL_MEM_REFERENCE_COUNT>(), 1);
    EXPECT_EQ(other_queue.getInfo<CL_QUEUE_REFERENCE_COUNT>(), queue_references);
}

TEST_F(Adopt, RefusesWhatItCannotUse) {
    const Context other;
    EXPECT_THAT(message_of([&] { return context.adopt_buffer<int>(other.allocate<int>(1).handle()); }),
                mentions("another OpenCL context"));
    EXPECT_THAT(message_of([&] { return context.adopt_program(other.build(source, "-DN=1").handle()); }),
                mentions("another OpenCL context"));
    EXPECT_THAT(message_of([&] { return context.adopt_program(cl::Program(own_context, source)()); }),
                mentions("not been built"));
    const cl::CommandQueue unordered(own_context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    EXPECT_THAT(message_of([&] { return Context::adopt(unordered()); }), mentions("out of order"));
    EXPECT_THAT(message_of([] { return Context::adopt(nullptr); }), mentions("null"));
    EXPECT_THAT(message_of([&] { return context.adopt_buffer<int>(nullptr); }), mentions("null"));
}

TEST(Handles, WorkWithTheRawInterface) {
    const Context context;
    const auto x = context.upload(std::vector{1.0F});
    cl::Kernel add(context.build(source, "-DN=1").kernel("add").handle(), true);
    add.setArg(0, cl::Buffer(x.handle(), true));
    add.setArg(1, 2.0F);
    cl::CommandQueue(context.queue_handle(), true).enqueueNDRangeKernel(add, cl::NullRange, cl::NDRange(1));
    EXPECT_THAT(x.download(), ElementsAre(3));
}

TEST(Handles, CarryImagesAndSamplers) {
    const Context context;
    const cl::Context raw(context.handle(), true);
    if (cl::Device(context.device().handle, true).getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE)
        GTEST_SKIP() << "no images";
    std::array pixel{1.0F, 2.0F, 3.0F, 4.0F};
    const cl::Image2D image(raw, CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_FLOAT}, 1, 1, 0, pixel.data());
    const cl::Sampler sampler(raw, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    const Kernel blue =
        context
            .build(
                "kernel void blue(read_only image2d_t image, sampler_t sampler, global float* out) {"
                "  *out = read_imagef(image, sampler, (int2)0).z; }")
            .kernel("blue");
    const auto out = context.allocate<float>(1);
    blue(Range{1}, image(), sampler(), out);
    EXPECT_THAT(out.download(), ElementsAre(3));
    EXPECT_THAT(message_of([&] { blue(Range{1}, out, sampler(), out); }), mentions("'image'", "cl_mem"));
}

}  // namespace
}  // namespace clarion::test
