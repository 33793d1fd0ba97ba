// Calls that the driver fails, and what is said of them.

#include <array>
#include <random>

#include "check/host/scenario.hpp"

namespace clarion::test {

namespace {

using Three = std::array<std::size_t, 3>;

constexpr const char* error = "api-error";
constexpr const char* range = "transfer-range";
constexpr Three no_offset{};
std::array<char, 4096> host{};

SCENARIO(Transfer, ReadPastTheEnd,
         finding(range, "offset 128 plus 129 bytes ends at byte 257", "a buffer of 256 bytes",
                 "buffer created at")) {
    EXPECT_STATUS(clEnqueueReadBuffer(queue(), new_buffer(), CL_TRUE, 128, faulty ? 129 : 128, host.data(), 0,
                                      nullptr, nullptr),
                  CL_INVALID_VALUE);
}

SCENARIO(Transfer, NegativeOffset, finding(range, "overflows size_t")) {
    EXPECT_STATUS(clEnqueueWriteBuffer(queue(), new_buffer(), CL_TRUE, faulty ? -std::size_t{4} : 4, 8,
                                       host.data(), 0, nullptr, nullptr),
                  CL_INVALID_VALUE);
}

SCENARIO(Transfer, CopyPastASubBuffer,
         finding(range, "dst_offset 0 plus 128 bytes", "'dst_buffer' is a sub-buffer of 64 bytes")) {
    cl_mem part = new_sub_buffer(new_buffer(), 0, 64);
    EXPECT_STATUS(
        clEnqueueCopyBuffer(queue(), new_buffer(), part, 0, 0, faulty ? 128 : 64, 0, nullptr, nullptr),
        CL_INVALID_VALUE);
}

SCENARIO(Transfer, OverlappingCopy,
         finding(range, "the 64 bytes at src_offset 0 overlap those at dst_offset 32")) {
    cl_mem buffer = new_buffer();
    EXPECT_STATUS(clEnqueueCopyBuffer(queue(), buffer, buffer, 0, faulty ? 32 : 64, 64, 0, nullptr, nullptr),
                  CL_MEM_COPY_OVERLAP);
}

SCENARIO(Transfer, MapPastTheEnd, finding(range, "clEnqueueMapBuffer", "ends at byte 512")) {
    cl_int status = 1;
    clEnqueueMapBuffer(queue(), new_buffer(), CL_TRUE, CL_MAP_READ, 0, faulty ? 512 : 256, 0, nullptr,
                       nullptr, &status);
    EXPECT_STATUS(status, CL_INVALID_VALUE);
}

SCENARIO(Transfer, RectanglePastTheEnd,
         finding(range, "region (16, 8, 1) at buffer_origin (17, 0, 0), with row pitch 32", "byte 257")) {
    const Three origin{faulty ? 17U : 16U, 0, 0};
    EXPECT_STATUS(
        clEnqueueReadBufferRect(queue(), new_buffer(), CL_TRUE, origin.data(), no_offset.data(),
                                Three{16, 8, 1}.data(), 32, 0, 0, 0, host.data(), 0, nullptr, nullptr),
        CL_INVALID_VALUE);
}

/// All are one site. One that the checker let through would fail in the driver, and be a second finding.
SCENARIO(Transfer, RandomRectangles, finding(range, "'buffer' is a buffer of 256 bytes")) {
    std::mt19937 random(15);
    const auto below = [&random](std::size_t limit) -> std::size_t { return random() % limit; };
    cl_mem buffer = new_buffer();
    for (int turn = 0; turn < 500; ++turn) {
        const Three origin{below(12), below(4), below(3)};
        const Three region{1 + below(12), 1 + below(4), 1 + below(3)};
        const std::size_t row = region[0] + below(3);
        const std::size_t slice = row * (region[1] + below(2));
        bool fits = true;
        for (std::size_t byte = 0; byte < region[0] * region[1] * region[2]; ++byte) {
            const Three at{byte % region[0], byte / region[0] % region[1], byte / region[0] / region[1]};
            fits &= origin[0] + at[0] + (origin[1] + at[1]) * row + (origin[2] + at[2]) * slice < 256;
        }
        if (!fits && !faulty) continue;
        // A pitch of 0 means a packed one.
        EXPECT_EQ(
            clEnqueueWriteBufferRect(queue(), buffer, CL_TRUE, origin.data(), no_offset.data(), region.data(),
                                     row == region[0] ? 0 : row, slice == row * region[1] ? 0 : slice, 0, 0,
                                     host.data(), 0, nullptr, nullptr),
            fits ? CL_SUCCESS : CL_INVALID_VALUE);
    }
}

SCENARIO(Transfer, PitchInElements,
         finding(error, "'host_row_pitch' is 4, but a row of the region has 16 bytes")) {
    EXPECT_STATUS(clEnqueueWriteBufferRect(queue(), new_buffer(), CL_TRUE, no_offset.data(), no_offset.data(),
                                           Three{16, 2, 1}.data(), 0, 0, faulty ? 4 : 16, 0, host.data(), 0,
                                           nullptr, nullptr),
                  CL_INVALID_VALUE);
}

SCENARIO(Transfer, ImagePastTheEnd,
         finding(range, "region (8, 5, 1)", "dimension 1", "an image of (8, 4, 1) pixels")) {
    const Three region{8, faulty ? 5U : 4U, 1};
    EXPECT_STATUS(clEnqueueReadImage(queue(), new_image(8, 4), CL_TRUE, no_offset.data(), region.data(), 0, 0,
                                     host.data(), 0, nullptr, nullptr),
                  CL_INVALID_VALUE);
}

SCENARIO(Transfer, ImageIntoASmallBuffer,
         finding(range, "dst_offset 0 plus 128 bytes", "a buffer of 32 bytes")) {
    EXPECT_STATUS(clEnqueueCopyImageToBuffer(queue(), new_image(8, 4), new_buffer(faulty ? 32 : 128),
                                             no_offset.data(), Three{8, 4, 1}.data(), 0, 0, nullptr, nullptr),
                  CL_INVALID_VALUE);
}

SCENARIO(Transfer, CopyPastAnImage,
         finding(range, "at dst_origin (0, 0, 0) is too long in dimension 1", "'dst_image'")) {
    EXPECT_STATUS(
        clEnqueueCopyImage(queue(), new_image(8, 8), new_image(8, 4), no_offset.data(), no_offset.data(),
                           Three{8, faulty ? 5U : 4U, 1}.data(), 0, nullptr, nullptr),
        CL_INVALID_VALUE);
}

SCENARIO(Transfer, FillPastAnImage, finding(range, "at origin (1, 0, 0) is too long in dimension 0")) {
    EXPECT_STATUS(
        clEnqueueFillImage(queue(), new_image(8, 4), host.data(), Three{faulty ? 1U : 0U, 0, 0}.data(),
                           Three{8, 4, 1}.data(), 0, nullptr, nullptr),
        CL_INVALID_VALUE);
}

SCENARIO(Transfer, ImageFromASmallBuffer, finding(range, "src_offset 132 plus 128 bytes", "'src_buffer'")) {
    EXPECT_STATUS(clEnqueueCopyBufferToImage(queue(), new_buffer(), new_image(8, 4), faulty ? 132 : 128,
                                             no_offset.data(), Three{8, 4, 1}.data(), 0, nullptr, nullptr),
                  CL_INVALID_VALUE);
}

SCENARIO(Transfer, MapPastAnSvmAllocation, finding(range, "size is 65, but 'svm_ptr' points 0 bytes into")) {
    void* memory = clSVMAlloc(context(), CL_MEM_READ_WRITE, 64, 0);
    EXPECT_STATUS(
        clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_READ, memory, faulty ? 65 : 64, 0, nullptr, nullptr),
        CL_INVALID_VALUE);
}

SCENARIO(Transfer, EmptyRegion, finding(error, "'region' is (8, 4, 0)")) {
    const Three region{8, 4, faulty ? 0U : 1U};
    EXPECT_STATUS(clEnqueueWriteImage(queue(), new_image(8, 4), CL_TRUE, no_offset.data(), region.data(), 0,
                                      0, host.data(), 0, nullptr, nullptr),
                  CL_INVALID_VALUE);
}

SCENARIO(Transfer, PatternDoesNotDivide, finding(error, "'pattern_size' 8 does not divide 'size' 20")) {
    EXPECT_STATUS(
        clEnqueueFillBuffer(queue(), new_buffer(), host.data(), 8, 0, faulty ? 20 : 24, 0, nullptr, nullptr),
        CL_INVALID_VALUE);
}

SCENARIO(Transfer, BarredToTheHost, finding(error, "created with CL_MEM_HOST_WRITE_ONLY")) {
    cl_mem buffer = new_buffer(64, faulty ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY);
    EXPECT_STATUS(clEnqueueReadBuffer(queue(), buffer, CL_TRUE, 0, 64, host.data(), 0, nullptr, nullptr),
                  CL_INVALID_OPERATION);
}

SCENARIO(Transfer, UnmapOfAnotherPointer, finding(error, "no current mapping")) {
    cl_mem buffer = new_buffer();
    void* mapped =
        clEnqueueMapBuffer(queue(), buffer, CL_TRUE, CL_MAP_READ, 0, 64, 0, nullptr, nullptr, nullptr);
    EXPECT_STATUS(
        clEnqueueUnmapMemObject(queue(), buffer, faulty ? host.data() : mapped, 0, nullptr, nullptr),
        CL_INVALID_VALUE);
}

SCENARIO(Transfer, PastAnSvmAllocation,
         finding(range, "size is 49, but 'dst_ptr' points 16 bytes into an SVM allocation of 64 bytes")) {
    auto* memory = static_cast<char*>(clSVMAlloc(context(), CL_MEM_READ_WRITE, 64, 0));
    EXPECT_STATUS(
        clEnqueueSVMMemcpy(queue(), CL_TRUE, memory + 16, host.data(), faulty ? 49 : 48, 0, nullptr, nullptr),
        CL_INVALID_VALUE);
}

SCENARIO(Create, BufferTooLarge,
         finding(error, "'size' is 1152921504606846976 bytes", "largest allocation")) {
    EXPECT_EQ(clCreateBuffer(context(), 0, std::size_t{1} << (faulty ? 60 : 6), nullptr, nullptr) == nullptr,
              faulty);
}

SCENARIO(Create, HostPointerWithoutItsFlag,
         finding(error, "'host_ptr' is given, but 'flags' is CL_MEM_READ_ONLY")) {
    cl_int status = 1;
    clCreateBuffer(context(), CL_MEM_READ_ONLY | (faulty ? 0 : CL_MEM_COPY_HOST_PTR), 64, host.data(),
                   &status);
    EXPECT_STATUS(status, CL_INVALID_HOST_PTR);
}

SCENARIO(Create, MisalignedSubBuffer,
         finding(error, "origin 4 is not a multiple of the device's alignment")) {
    const cl_buffer_region region{faulty ? 4U : 0U, 64};
    cl_int status = 1;
    clCreateSubBuffer(new_buffer(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    EXPECT_STATUS(status, CL_MISALIGNED_SUB_BUFFER_OFFSET);
}

SCENARIO(Create, SubBufferPastTheEnd, finding(range, "the region has 257 bytes from byte 0")) {
    const cl_buffer_region region{0, faulty ? 257U : 256U};
    cl_int status = 1;
    clCreateSubBuffer(new_buffer(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    EXPECT_STATUS(status, CL_INVALID_VALUE);
}

SCENARIO(Create, ImageTooWide, finding(error, "width is 16777216, but the device takes 1 to")) {
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, faulty ? 1U << 24 : 4U, 1};
    EXPECT_EQ(clCreateImage(context(), 0, &format, &shape, nullptr, nullptr) == nullptr, faulty);
}

SCENARIO(Create, EmptySvmAllocation, finding(error, "clSVMAlloc: 'size' is 0")) {
    EXPECT_EQ(clSVMAlloc(context(), CL_MEM_READ_WRITE, faulty ? 0 : 64, 0) == nullptr, faulty);
}

SCENARIO(Create, MisspeltKernel, finding(error, "no kernel 'cpy'; it has", "copy", "numbers")) {
    EXPECT_EQ(clCreateKernel(program(), faulty ? "cpy" : "copy", nullptr) == nullptr, faulty);
}

SCENARIO(Call, NullHandle, finding(error, "'memobj' should be a memory object, but is null")) {
    EXPECT_STATUS(clRetainMemObject(faulty ? nullptr : new_buffer()), CL_INVALID_MEM_OBJECT);
}

SCENARIO(Call, WaitListWithoutEvents,
         finding(error, "'num_events_in_wait_list' is 1, but 'event_wait_list' is null")) {
    EXPECT_STATUS(clEnqueueMarkerWithWaitList(queue(), faulty ? 1 : 0, nullptr, nullptr),
                  CL_INVALID_EVENT_WAIT_LIST);
}

SCENARIO(Call, UnexplainedFailureListsItsArguments,
         finding(error, "clEnqueueMigrateMemObjects", "num_mem_objects = 1", "flags = 0x40")) {
    cl_mem buffer = new_buffer();
    EXPECT_STATUS(clEnqueueMigrateMemObjects(queue(), 1, &buffer, faulty ? 0x40 : 0, 0, nullptr, nullptr),
                  CL_INVALID_VALUE);
}

SCENARIO(Call, QueryIntoTooLittleRoom, finding(error, "gives 8 bytes, but 'param_value_size' is 4")) {
    EXPECT_STATUS(clGetDeviceInfo(device(), CL_DEVICE_GLOBAL_MEM_SIZE, faulty ? 4 : 8, host.data(), nullptr),
                  CL_INVALID_VALUE);
}

SCENARIO(Call, TimingWithoutProfiling,
         finding(error, "without CL_QUEUE_PROFILING_ENABLE", "queue created at")) {
    cl_event event = new_marker(new_queue(context(), faulty ? 0 : CL_QUEUE_PROFILING_ENABLE));
    EXPECT_STATUS(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, host.data(), nullptr),
                  CL_PROFILING_INFO_NOT_AVAILABLE);
}

SCENARIO(Call, UserEventSetTwice, finding(error, "already set")) {
    cl_event event = clCreateUserEvent(context(), nullptr);
    if (faulty) clSetUserEventStatus(event, CL_COMPLETE);
    EXPECT_STATUS(clSetUserEventStatus(event, CL_COMPLETE), CL_INVALID_OPERATION);
}

SCENARIO(Probe, NoSuchDevice, note(error, "no device of type CL_DEVICE_TYPE_ACCELERATOR")) {
    cl_uint count = 0;
    EXPECT_STATUS(clGetDeviceIDs(platform(), faulty ? CL_DEVICE_TYPE_ACCELERATOR : CL_DEVICE_TYPE_ALL, 0,
                                 nullptr, &count),
                  CL_DEVICE_NOT_FOUND);
}

SCENARIO(Probe, UnsupportedQuery, note(error, "does not answer query 0x7fff")) {
    EXPECT_STATUS(
        clGetDeviceInfo(device(), faulty ? 0x7fff : CL_DEVICE_NAME, host.size(), host.data(), nullptr),
        CL_INVALID_VALUE);
}

SCENARIO(Probe, UnsupportedImageFormat, note(error, "unsupported image format")) {
    const cl_image_format format =
        faulty ? cl_image_format{CL_RGBx, CL_UNORM_SHORT_555} : cl_image_format{CL_RGBA, CL_FLOAT};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 4, 4};
    EXPECT_EQ(clCreateImage(context(), 0, &format, &shape, nullptr, nullptr) == nullptr, faulty);
}

SCENARIO(Probe, PythonAttributeAsKernel, note(error, "no kernel '_source'")) {
    EXPECT_EQ(clCreateKernel(program(), faulty ? "_source" : "copy", nullptr) == nullptr, faulty);
}

SCENARIO(Probe, MissingExtension, note(error, "the driver has no 'clNothingEXT'")) {
    const char* name = faulty ? "clNothingEXT" : "clIcdGetPlatformIDsKHR";
    EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(platform(), name) == nullptr, faulty);
}

}  // namespace

}  // namespace clarion::test
