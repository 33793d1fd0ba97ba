// The programs that image_test.cpp runs under the checker. They have their faults if CLARION_TEST_FAULT is
// set.

#include <clarion/context.hpp>

#include <array>
#include <cstdlib>
#include <iostream>
#include <random>

#include "support/support.hpp"

namespace clarion::test::images {

namespace {

using Sides = std::array<std::size_t, 3>;
using Pixels = std::vector<cl_float4>;

constexpr Sides corner{};

class DISABLED_Program : public testing::Test {
protected:
    void TearDown() override {
        clFinish(queue_);
        for (const auto& release : releases_) release();
    }

    template <class Handle>
    Handle kept(Handle handle, cl_int (*release)(Handle)) {
        if (handle == nullptr) throw std::runtime_error("an object could not be made");
        releases_.emplace_back([=] { release(handle); });
        return handle;
    }

    cl_program source(const std::string& file) {
        const std::string text = read_text(case_file("check-images") / file);
        const char* start = text.c_str();
        return kept(clCreateProgramWithSource(context_, 1, &start, nullptr, nullptr), clReleaseProgram);
    }

    void build(const std::string& file) {
        program_ = source(file);
        ASSERT_EQ(clBuildProgram(program_, 1, &device_, "-w", nullptr, nullptr), CL_SUCCESS);
    }

    void link_with_library(const std::string& file) {
        const std::array units{source("library.cl"), source(file)};
        for (cl_program unit : units)
            ASSERT_EQ(clCompileProgram(unit, 1, &device_, "-w", 0, nullptr, nullptr, nullptr, nullptr),
                      CL_SUCCESS);
        program_ = kept(clLinkProgram(context_, 1, &device_, "", 2, units.data(), nullptr, nullptr, nullptr),
                        clReleaseProgram);
    }

    cl_mem buffer(std::size_t pixels, const void* contents = nullptr) {
        return kept(clCreateBuffer(context_, contents != nullptr ? CL_MEM_COPY_HOST_PTR : 0,
                                   pixels * sizeof(cl_float4), const_cast<void*>(contents), nullptr),
                    clReleaseMemObject);
    }

    /// 8 wide, 4 high, and 2 deep or of 2 layers. With no contents it is unwritten.
    cl_mem image(cl_mem_object_type type, const void* contents, cl_channel_type channel = CL_FLOAT,
                 cl_mem over = nullptr, cl_mem_flags flags = 0) {
        const cl_image_format format{CL_RGBA, channel};
        cl_image_desc shape{type, 8, 4, 2, 2};
        shape.buffer = over;
        return kept(clCreateImage(context_, flags | (contents != nullptr ? CL_MEM_COPY_HOST_PTR : 0), &format,
                                  &shape, const_cast<void*>(contents), nullptr),
                    clReleaseMemObject);
    }
    cl_mem zeroed(cl_mem_object_type type, cl_channel_type channel = CL_FLOAT) {
        return image(type, zeros_.data(), channel);
    }
    cl_mem image_over(cl_mem cells) { return image(CL_MEM_OBJECT_IMAGE1D_BUFFER, nullptr, CL_FLOAT, cells); }

    cl_sampler sampler(bool is_normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
        return kept(
            clCreateSampler(context_, is_normalized ? CL_TRUE : CL_FALSE, addressing, filter, nullptr),
            clReleaseSampler);
    }

    template <class... Arguments>
    void launch(const char* name, std::size_t items, const Arguments&... arguments) {
        cl_kernel kernel = kept(clCreateKernel(program_, name, nullptr), clReleaseKernel);
        cl_uint position = 0;
        // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
        for (const cl_int status : {clSetKernelArg(kernel, position++, sizeof arguments, &arguments)...})
            ASSERT_EQ(status, CL_SUCCESS);
        cl_event ended = nullptr;
        ASSERT_EQ(clEnqueueNDRangeKernel(queue_, kernel, 1, nullptr, &items, nullptr, 0, nullptr, &ended),
                  CL_SUCCESS);
        kept(ended, clReleaseEvent);
        ASSERT_EQ(clWaitForEvents(1, &ended), CL_SUCCESS);
    }

    Pixels contents_of(cl_mem cells, std::size_t count) {
        Pixels pixels(count);
        clEnqueueReadBuffer(queue_, cells, CL_TRUE, 0, count * sizeof(cl_float4), pixels.data(), 0, nullptr,
                            nullptr);
        return pixels;
    }

    void write(cl_mem to, const Sides& origin, const Sides& region) {
        EXPECT_EQ(clEnqueueWriteImage(queue_, to, CL_TRUE, origin.data(), region.data(), 0, 0, zeros_.data(),
                                      0, nullptr, nullptr),
                  CL_SUCCESS);
    }

    const int fault_ = std::getenv("CLARION_TEST_FAULT") != nullptr ? 1 : 0;
    const Pixels zeros_ = Pixels(64);
    Context owner_;
    cl_context context_ = owner_.handle();
    cl_command_queue queue_ = owner_.queue_handle();
    cl_device_id device_ = owner_.device().handle;
    cl_program program_ = nullptr;
    std::vector<std::function<void()>> releases_;
};

constexpr cl_mem_object_type row = CL_MEM_OBJECT_IMAGE1D;
constexpr cl_mem_object_type rows = CL_MEM_OBJECT_IMAGE1D_ARRAY;
constexpr cl_mem_object_type plane = CL_MEM_OBJECT_IMAGE2D;
constexpr cl_mem_object_type planes = CL_MEM_OBJECT_IMAGE2D_ARRAY;
constexpr cl_mem_object_type volume = CL_MEM_OBJECT_IMAGE3D;

TEST_F(DISABLED_Program, Accesses) {
    build("accesses.cl");
    launch("reads", 8, fault_, buffer(8), zeroed(row), zeroed(rows), zeroed(plane), zeroed(planes),
           zeroed(volume), sampler(false, CL_ADDRESS_NONE, CL_FILTER_NEAREST));
    launch("formats", 8, fault_, buffer(8), zeroed(plane), zeroed(plane, CL_SIGNED_INT32),
           zeroed(plane, CL_UNSIGNED_INT8), zeroed(plane, CL_UNORM_INT8),
           sampler(false, CL_ADDRESS_CLAMP, fault_ != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST));

    cl_mem drawn = zeroed(plane);
    launch("writes", 8, fault_, zeroed(row), image_over(buffer(8)), zeroed(rows), drawn, zeroed(planes));
    Pixels pixels(32);
    clEnqueueReadImage(queue_, drawn, CL_TRUE, corner.data(), Sides{8, 4, 1}.data(), 0, 0, pixels.data(), 0,
                       nullptr, nullptr);
    for (int x = 0; x < 8; ++x) {
        EXPECT_EQ(pixels[x].s[0], x + 1 - fault_);
        EXPECT_EQ(pixels[8 + x].s[0], 0) << "a write past the first row's end was not dropped";
        EXPECT_EQ(pixels[16 + x].s[0], x + 1);
    }

    launch("copy", 8, fault_, zeroed(plane), drawn, drawn);
    launch("copy", 8, 1, drawn, drawn, zeroed(plane));
}

TEST_F(DISABLED_Program, Prints) {
    build("prints.cl");
    launch("prints", 1, fault_, buffer(1));
}

TEST_F(DISABLED_Program, Unwritten) {
    build("unwritten.cl");
    const Sides region{8U - fault_, 4, 1};
    std::array<cl_mem, 6> images{};
    for (cl_mem& each : images) each = image(plane, nullptr);
    const auto [written, filled, copied, unpacked, mapped, drawn] = images;
    write(written, corner, region);
    clEnqueueFillImage(queue_, filled, zeros_.data(), corner.data(), region.data(), 0, nullptr, nullptr);
    clEnqueueCopyImage(queue_, written, copied, corner.data(), corner.data(), region.data(), 0, nullptr,
                       nullptr);
    clEnqueueCopyBufferToImage(queue_, buffer(32, zeros_.data()), unpacked, 0, corner.data(), region.data(),
                               0, nullptr, nullptr);
    std::size_t pitch = 0;
    void* pointer = clEnqueueMapImage(queue_, mapped, CL_TRUE, CL_MAP_WRITE, corner.data(), region.data(),
                                      &pitch, nullptr, 0, nullptr, nullptr, nullptr);
    clEnqueueUnmapMemObject(queue_, mapped, pointer, 0, nullptr, nullptr);

    cl_mem under_line = buffer(8);
    cl_mem cells = buffer(8);
    launch("draw", 8, 8 - fault_, drawn, image_over(under_line), cells);
    launch("look", 8, buffer(8), written, filled, copied, unpacked, mapped, drawn, under_line,
           image_over(cells));
}

/// On quarters of pixels, in and around an image of 8 x 4 x 2.
Pixels random_points(std::mt19937& random, bool is_normalized) {
    Pixels points(256);
    for (cl_float4& point : points) {
        for (const int axis : {0, 1, 2}) {
            const int side = 8 >> axis;
            const auto quarters = static_cast<int>(random() % (4 * side + 12)) - 6;
            point.s[axis] = static_cast<float>(quarters) / static_cast<float>(is_normalized ? 4 * side : 4);
        }
    }
    return points;
}

void count_reads(const Pixels& seen, bool is_open, std::array<int, 4>& counts) {
    for (const cl_float4& colours : seen) {
        for (const int which : {0, 1}) {
            counts[which] += colours.s[2 * which] > 0.005F ? 1 : 0;
            counts[2 + which] += is_open && colours.s[2 * which + 1] < 0.995F ? 1 : 0;
        }
    }
}

/// Prints how many reads of the array and of the volume met an unwritten pixel, and how many left the image.
TEST_F(DISABLED_Program, Sampled) {
    build("sampled.cl");
    std::mt19937 random(16);
    cl_mem partial_planes = image(planes, nullptr);
    cl_mem partial_volume = image(volume, nullptr);
    Pixels mask;
    for (std::size_t index = 0; index < 64; ++index) {
        const bool is_written = random() % 6 != 0;
        mask.push_back({{is_written ? 0.0F : 1.0F, 1}});
        if (!is_written) continue;
        for (cl_mem each : {partial_planes, partial_volume})
            write(each, {index % 8, index / 8 % 4, index / 32}, {1, 1, 1});
    }

    std::array<int, 4> counts{};
    const auto count_with = [&](bool is_normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
        const Pixels points = random_points(random, is_normalized);
        const bool is_open = addressing == CL_ADDRESS_NONE;
        cl_mem seen = buffer(points.size());
        launch("sample", points.size(), buffer(points.size(), points.data()), seen,
               sampler(is_normalized, addressing, filter),
               sampler(is_normalized, is_open ? CL_ADDRESS_CLAMP : addressing, filter), partial_planes,
               image(plane, mask.data()), image(plane, &mask[32]), partial_volume,
               image(volume, mask.data()));
        count_reads(contents_of(seen, points.size()), is_open, counts);
    };
    for (const cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
        for (const cl_addressing_mode addressing :
             {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE}) {
            for (const bool is_normalized : {false, true}) count_with(is_normalized, addressing, filter);
        }
        count_with(true, CL_ADDRESS_REPEAT, filter);
        count_with(true, CL_ADDRESS_MIRRORED_REPEAT, filter);
    }
    std::cout << "counts";
    for (const int count : counts) std::cout << ' ' << count;
    std::cout << '\n';
}

TEST_F(DISABLED_Program, Optional) {
    program_ = source("optional.cl");
    ASSERT_EQ(clBuildProgram(program_, 1, &device_, "-w -cl-std=CL2.0", nullptr, nullptr), CL_SUCCESS);
    const auto made = [&](cl_channel_order order, cl_mem_flags flags, const cl_image_desc& shape) {
        const cl_image_format format{order, CL_FLOAT};
        return kept(clCreateImage(context_, flags, &format, &shape, nullptr, nullptr), clReleaseMemObject);
    };
    cl_mem depths = made(CL_DEPTH, CL_MEM_READ_ONLY, {plane, 8, 4});
    write(depths, corner, {8, 4, 1});

    constexpr std::size_t pitch = 64 * sizeof(cl_float4);
    cl_image_desc over_buffer{plane, 8, 4, 1, 1, pitch};
    over_buffer.buffer = buffer(4 * 64);
    clEnqueueWriteBuffer(queue_, over_buffer.buffer, CL_TRUE, 2 * pitch, 8 * sizeof(cl_float4), zeros_.data(),
                         0, nullptr, nullptr);
    cl_mem both = image(plane, nullptr);
    launch("optional", 8, fault_, both, both, zeroed(volume), depths, made(CL_RGBA, 0, over_buffer));
}

TEST_F(DISABLED_Program, Linked) {
    link_with_library("caller.cl");
    launch("outer", 8, fault_, buffer(8), zeroed(plane), zeroed(plane));
}

TEST_F(DISABLED_Program, UnseenSampler) {
    link_with_library("unseen.cl");
    launch("unseen", 1, buffer(1), image(plane, nullptr));
}

TEST_F(DISABLED_Program, UnseenFormat) {
    build("indirect_formats.cl");
    launch("either", 1, 1);
}

TEST_F(DISABLED_Program, WrongImages) {
    build("accesses.cl");
    launch("copy", 8, 0, image(plane, zeros_.data(), CL_FLOAT, nullptr, CL_MEM_WRITE_ONLY), zeroed(plane),
           image(plane, zeros_.data(), CL_FLOAT, nullptr, CL_MEM_READ_ONLY));
    launch("copy", 8, 1, zeroed(plane), zeroed(planes), zeroed(plane));
}

}  // namespace

}  // namespace clarion::test::images
