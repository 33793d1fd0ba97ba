// Kernel arguments, and the launches that use them.

#include <array>
#include <cstdlib>
#include <limits>

#include "check/host/scenario.hpp"

namespace clarion::test {

namespace {

void* map(cl_mem buffer, cl_map_flags flags, std::size_t offset = 0, std::size_t size = 64) {
    return clEnqueueMapBuffer(queue(), buffer, CL_TRUE, flags, offset, size, 0, nullptr, nullptr, nullptr);
}

void unmap(cl_mem buffer, void* pointer) {
    EXPECT_OK(clEnqueueUnmapMemObject(queue(), buffer, pointer, 0, nullptr, nullptr));
}

SCENARIO(Argument, WrongSize,
         finding("arg-size", "argument 1 'count' (int) takes 4 bytes, but got 8", "kernel numbers")) {
    cl_kernel kernel = new_kernel("numbers");
    EXPECT_STATUS(faulty ? set(kernel, 1, cl_long{1}) : set(kernel, 1, cl_int{1}), CL_INVALID_ARG_SIZE);
}

#if HAS_REWRITER
// PoCL takes any size for a typedef.
SCENARIO(Argument, WrongSizeForATypedef, finding("arg-size", "'bias' (real) takes 4 bytes, but got 8")) {
    cl_kernel kernel = new_kernel("numbers");
    faulty ? set(kernel, 4, 1.0) : set(kernel, 4, 1.0F);
}
#endif

LONE_SCENARIO(Argument, NamedByTheDriverWithoutTheRewriter,
              finding("arg-size", "'shift' (float2) takes 8 bytes, but got 4")) {
    unsetenv("CLARION_CHECK_REWRITER");
    cl_kernel kernel = new_kernel("numbers");
    EXPECT_STATUS(faulty ? set(kernel, 3, 1.0F) : set(kernel, 3, cl_float2{}), CL_INVALID_ARG_SIZE);
}

SCENARIO(Argument, DataForABuffer, finding("arg-size", "'out'", "takes a cl_mem of 8 bytes, but got 64")) {
    cl_kernel kernel = new_kernel("copy");
    EXPECT_STATUS(faulty ? set(kernel, 1, std::array<int, 16>{}) : set(kernel, 1, new_buffer()),
                  CL_INVALID_ARG_SIZE);
}

SCENARIO(Argument, HostPointerForABuffer, finding("released-object", "argument 0 'in'", "no call returned")) {
    cl_kernel kernel = new_kernel("copy");
    static const std::array<int, 16> data{};
    EXPECT_STATUS(faulty ? set(kernel, 0, data.data()) : set(kernel, 0, cl_mem{}), CL_INVALID_MEM_OBJECT);
}

SCENARIO(Argument, BufferForAnImage,
         finding("arg-type", "'image'", "takes an image, but got a buffer of 256 bytes")) {
    EXPECT_STATUS(set(new_kernel("pixels"), 0, faulty ? new_buffer() : new_image(4, 4)),
                  CL_INVALID_MEM_OBJECT);
}

SCENARIO(Argument, ReleasedSampler, finding("released-object", "'sampler'", "use of a released sampler")) {
    cl_sampler sampler = clCreateSampler(context(), CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr);
    cl_kernel kernel = new_kernel("pixels");
    if (faulty) clReleaseSampler(sampler);
    EXPECT_STATUS(set(kernel, 1, sampler), CL_INVALID_SAMPLER);
}

SCENARIO(Argument, ForeignBuffer, finding("released-object", "argument 0 'in'", "another context")) {
    EXPECT_STATUS(set(new_kernel("copy"), 0, new_buffer(64, 0, faulty ? new_context() : context())),
                  CL_INVALID_MEM_OBJECT);
}

SCENARIO(Argument, ValueForLocalMemory, finding("arg-type", "'tile'", "is local memory")) {
    const int value = 0;
    EXPECT_STATUS(clSetKernelArg(new_kernel("scratch"), 0, 4, faulty ? &value : nullptr),
                  CL_INVALID_ARG_VALUE);
}

SCENARIO(Argument, IndexTooLarge, finding("api-error", "'arg_index' is 2, but the kernel has 2 parameters")) {
    EXPECT_STATUS(set(new_kernel("copy"), faulty ? 2 : 1, new_buffer()), CL_INVALID_ARG_INDEX);
}

SCENARIO(Argument, IntegerAsFloat, finding("arg-type", "'gain' (float) got the bits of the integer 640")) {
    cl_kernel kernel = new_kernel("numbers");
    EXPECT_OK(faulty ? set(kernel, 2, 640) : set(kernel, 2, 640.0F));
}

SCENARIO(Argument, NegativeIntegersAsVector, finding("arg-type", "'shift'", "integer -2", "NaN")) {
    cl_kernel kernel = new_kernel("numbers");
    EXPECT_OK(faulty ? set(kernel, 3, std::array{0, -2}) : set(kernel, 3, std::array{0.0F, -2.0F}));
}

SCENARIO(Argument, IntegerAsDouble, finding("arg-type", "integer passed as a double", "integer 1,")) {
    cl_kernel kernel = new_kernel("precise");
    EXPECT_OK(faulty ? set(kernel, 0, cl_long{1}) : set(kernel, 0, 1.0));
}

SCENARIO(Argument, OddFloatsOnPurpose, silence()) {
    using Limits = std::numeric_limits<float>;
    cl_kernel kernel = new_kernel("numbers");
    for (const float value : {0.0F, -0.0F, 1e-40F, 2.5e-39F, Limits::min() / 2, Limits::quiet_NaN(),
                              -Limits::quiet_NaN(), Limits::infinity()}) {
        EXPECT_OK(set(kernel, 2, value));
    }
    EXPECT_OK(set(kernel, 5, 3));
}

SCENARIO(Launch, UnsetArgument,
         finding("arg-unset", "no value was set for argument 1 'out'", "launched at")) {
    cl_kernel kernel = new_kernel("copy");
    set(kernel, 0, new_buffer());
    set(kernel, faulty ? 0 : 1, new_buffer());
    EXPECT_STATUS(launch(kernel), CL_INVALID_KERNEL_ARGS);
}

SCENARIO(Launch, CloneHasTheArgumentsOfItsMoment, finding("arg-unset", "argument 0 'in'")) {
    cl_mem in = new_buffer();
    cl_mem out = new_buffer();
    write_seven(in);
    cl_kernel original = new_kernel("copy");
    if (!faulty) set(original, 0, in);
    set(original, 1, out);
    cl_kernel clone = clCloneKernel(original, nullptr);
    set(original, 0, in);

    set(original, 1, new_buffer());
    EXPECT_STATUS(launch(clone), CL_INVALID_KERNEL_ARGS);
    EXPECT_EQ(first_int(out), faulty ? 0 : 7);
}

SCENARIO(Launch, ArgumentReleasedAndItsAddressReused,
         finding("released-object", "argument 0 'in'", "a buffer of 128 bytes",
                 "buffer created at; released at")) {
    cl_mem in = new_buffer(128);
    cl_kernel kernel = new_copy(in, new_buffer());
    if (faulty) clReleaseMemObject(in);
    for (int attempt = 0; attempt < 8 && new_buffer(512) != in;) ++attempt;
    EXPECT_STATUS(launch(kernel), CL_INVALID_KERNEL_ARGS);
}

SCENARIO(Launch, SvmArgumentFreed,
         finding("released-object", "argument 0 'in'", "an SVM allocation of 256 bytes")) {
    auto* in = static_cast<int*>(clSVMAlloc(context(), CL_MEM_READ_WRITE, 256, 0));
    const int seven = 7;
    EXPECT_OK(clEnqueueSVMMemFill(queue(), in, &seven, sizeof seven, 256, 0, nullptr, nullptr));
    EXPECT_OK(clFinish(queue()));
    cl_mem out = new_buffer();
    cl_kernel kernel = new_copy(nullptr, out);
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, in + 32));
    if (faulty) clSVMFree(context(), in);
    EXPECT_STATUS(launch(kernel), CL_INVALID_KERNEL_ARGS);
    EXPECT_EQ(first_int(out), faulty ? 0 : 7);
}

SCENARIO(Launch, GroupDoesNotDivide,
         finding("launch-size", "local size 16 does not divide global size 40 in dimension 0", "48")) {
    EXPECT_STATUS(launch(new_copy(new_buffer(), new_buffer()), faulty ? 40 : 48), CL_INVALID_WORK_GROUP_SIZE);
}

SCENARIO(Launch, GroupTooLarge, finding("launch-size", "(1024, 1024) has 1048576 work-items", "at most")) {
    const auto sizes = faulty ? std::array<std::size_t, 2>{1024, 1024} : std::array<std::size_t, 2>{16, 1};
    EXPECT_STATUS(clEnqueueNDRangeKernel(queue(), new_copy(new_buffer(), new_buffer()), 2, nullptr,
                                         sizes.data(), sizes.data(), 0, nullptr, nullptr),
                  CL_INVALID_WORK_GROUP_SIZE);
}

SCENARIO(Launch, TaskAgainstARequiredGroup,
         finding("launch-size", "requires a work-group of (16, 1, 1), but got (1)")) {
    cl_kernel kernel = new_kernel(faulty ? "fixed_group" : "scratch");
    faulty ? set(kernel, 0, 0) : clSetKernelArg(kernel, 0, 4, nullptr);
    EXPECT_STATUS(clEnqueueTask(queue(), kernel, 0, nullptr, nullptr), CL_INVALID_WORK_GROUP_SIZE);
}

SCENARIO(Launch, NoDimensions, finding("launch-size", "'work_dim' is 0")) {
    const std::size_t size = 16;
    EXPECT_STATUS(clEnqueueNDRangeKernel(queue(), new_copy(new_buffer(), new_buffer()), faulty ? 0 : 1,
                                         nullptr, &size, &size, 0, nullptr, nullptr),
                  CL_INVALID_WORK_DIMENSION);
}

SCENARIO(Launch, TooMuchLocalMemory, finding("launch-size", "1073741824 bytes of local memory")) {
    cl_kernel kernel = new_kernel("scratch");
    EXPECT_OK(clSetKernelArg(kernel, 0, faulty ? 1 << 30 : 4, nullptr));
    EXPECT_STATUS(launch(kernel, 1, 1), CL_OUT_OF_RESOURCES);
}

SCENARIO(Launch, BehindAUserEvent, silence()) {
    cl_mem in = new_buffer();
    cl_mem out = new_buffer();
    write_seven(in);
    cl_event gate = clCreateUserEvent(context(), nullptr);
    const std::size_t size = 16;
    EXPECT_OK(
        clEnqueueNDRangeKernel(queue(), new_copy(in, out), 1, nullptr, &size, &size, 1, &gate, nullptr));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(first_int(out), 7);
}

SCENARIO(Mapped, ForWriting,
         finding("api-error", "argument 0 'in'", "is still mapped for writing", "mapped at")) {
    cl_mem in = new_buffer();
    void* pointer = map(in, CL_MAP_WRITE);
    if (!faulty) unmap(in, pointer);
    EXPECT_OK(launch(new_copy(in, new_buffer())));
}

SCENARIO(Mapped, ForReadingBarsOnlyWrites, finding("api-error", "argument 1 'out'", "mapped for reading")) {
    cl_mem in = new_buffer();
    cl_mem out = new_buffer(256, CL_MEM_WRITE_ONLY);
    map(faulty ? out : in, CL_MAP_READ);
    EXPECT_OK(launch(new_copy(in, out)));
}

SCENARIO(Mapped, ForReadingWhereTheKernelMayWrite,
         HAS_REWRITER ? finding("api-error", "'out' (argument 1)", "mapped for reading")
                      : note("api-error", "argument 1 'out'", "if the kernel writes to it")) {
    cl_mem in = new_buffer();
    cl_mem out = new_buffer();
    map(faulty ? out : in, CL_MAP_READ);
    EXPECT_OK(launch(new_copy(in, out)));
}

// The checker never saw this binary's source, and so has only the driver's word on the parameter.
SCENARIO(Mapped, ImageThatABinaryWrites, finding("api-error", "argument 0 'out'", "mapped for reading")) {
    cl_program source = new_program("kernel void paint(write_only image2d_t out) {}");
    const cl_icd_dispatch& driver = dispatch_of(source);
    EXPECT_OK(driver.clBuildProgram(source, 0, nullptr, "-cl-kernel-arg-info", nullptr, nullptr));
    std::size_t size = 0;
    driver.clGetProgramInfo(source, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
    std::vector<unsigned char> binary(size);
    const unsigned char* bytes = binary.data();
    driver.clGetProgramInfo(source, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr);
    cl_device_id only = device();
    cl_program loaded = clCreateProgramWithBinary(context(), 1, &only, &size, &bytes, nullptr, nullptr);
    EXPECT_OK(clBuildProgram(loaded, 0, nullptr, nullptr, nullptr, nullptr));

    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 4, 4};
    cl_mem image = clCreateImage(context(), CL_MEM_WRITE_ONLY, &format, &shape, nullptr, nullptr);
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region{4, 4, 1};
    std::size_t pitch = 0;
    void* pixels = clEnqueueMapImage(queue(), image, CL_TRUE, CL_MAP_READ, origin.data(), region.data(),
                                     &pitch, nullptr, 0, nullptr, nullptr, nullptr);
    if (!faulty) unmap(image, pixels);
    cl_kernel kernel = clCreateKernel(loaded, "paint", nullptr);
    EXPECT_OK(set(kernel, 0, image));
    EXPECT_OK(launch(kernel));
}

SCENARIO(Mapped, OverlappingSubBuffer,
         finding("api-error", "a sub-buffer of 1024 bytes that overlaps one still mapped")) {
    cl_mem whole = new_buffer(4096);
    map(new_sub_buffer(whole, 0, 2048), CL_MAP_WRITE, 1024);
    EXPECT_OK(launch(new_copy(new_sub_buffer(whole, faulty ? 1024 : 2048, 1024), new_buffer())));
}

}  // namespace

}  // namespace clarion::test
